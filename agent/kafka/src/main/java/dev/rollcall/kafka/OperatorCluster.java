package dev.rollcall.kafka;

import dev.rollcall.boot.settings.Settings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.admin.ConsumerGroupListing;

/** The command line's connection, which has no job's client to go by. */
public final class OperatorCluster {
  private static final long MIN_TIMEOUT_MILLIS = 10_000;

  private OperatorCluster() {}

  /** Connects with the bundled client, or as a Scala consumer where that client cannot be used. */
  public static Cluster open(Map<String, String> kafka, Settings settings) throws IOException {
    Map<String, String> given = new HashMap<>(kafka);
    given.put("offsets.storage", "kafka");
    ClientSettings connection = new ClientSettings(given, false);
    if (!connection.isSecured()) {
      ClientCluster plain = new ClientCluster(null, connection, settings);
      boolean keep = false;
      try {
        keep = plain.predatesJavaClients() || connection.brokers().isEmpty();
        if (keep) {
          return plain;
        }
      } finally {
        if (!keep) {
          plain.close();
        }
      }
    }
    return new ClientCluster(KafkaClasses.bundled(), connection, settings);
  }

  /** The groups that the brokers coordinate. Those before 0.10 are not asked. */
  public static Set<String> groups(Map<String, String> kafka, Settings settings)
      throws IOException {
    Map<String, String> given = new HashMap<>(kafka);
    given.putIfAbsent("bootstrap.servers", String.join(",", brokersInZooKeeper(kafka, settings)));
    ClientSettings connection = new ClientSettings(given, false);
    if (!connection.isSecured()) {
      try (ClientCluster plain = new ClientCluster(null, connection, settings)) {
        if (plain.predatesJavaClients()) {
          return Collections.emptySet();
        }
      }
    }
    long timer = Math.max(settings.timeoutMillis(), MIN_TIMEOUT_MILLIS);
    AdminClient admin;
    try {
      admin = (AdminClient) new JavaClients(KafkaClasses.bundled(), connection, timer).admin();
    } catch (IOException | RuntimeException | LinkageError failure) {
      throw new LookupException(new Failures(connection).clause(failure));
    }
    try {
      return admin.listConsumerGroups().all().get().stream()
          .map(ConsumerGroupListing::groupId)
          .collect(Collectors.toSet());
    } catch (ExecutionException failure) {
      throw new LookupException(new Failures(connection).clause(failure));
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it was stopped");
    } finally {
      KafkaClasses.closeAtOnce(admin);
    }
  }

  /** What may be in the name that a job's ledger entry gives this cluster. */
  public static Set<String> addresses(Map<String, String> kafka, Settings settings)
      throws IOException {
    Set<String> addresses = new HashSet<>(new ClientSettings(kafka, false).brokers());
    addresses.addAll(brokersInZooKeeper(kafka, settings));
    return addresses;
  }

  /** Only for a user who has named no broker. */
  private static List<String> brokersInZooKeeper(Map<String, String> kafka, Settings settings)
      throws IOException {
    ClientSettings connection = new ClientSettings(kafka, false);
    KafkaZooKeeper zooKeeper = new KafkaZooKeeper(connection.zooKeeper(), settings);
    try {
      return connection.brokers().isEmpty()
          ? zooKeeper.brokers().stream().map(Address::toString).collect(Collectors.toList())
          : Collections.emptyList();
    } finally {
      zooKeeper.close();
    }
  }
}
