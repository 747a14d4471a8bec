package dev.rollcall.kafka;

import dev.rollcall.support.reflect.Reflect;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Those of a job's Kafka settings that say where the cluster is and how to log in. */
final class ClientSettings {
  private static final String BOOTSTRAP = "bootstrap.servers";
  private static final String ZOOKEEPER = "zookeeper.connect";
  private static final String STORAGE = "offsets.storage";
  private static final Pattern FOR_ANY_LISTENER =
      Pattern.compile("client\\.dns\\.lookup|connections\\.max\\.idle\\.ms|config\\.providers.*");

  /** A login plug-in may read settings of any name, so only the known others are left out. */
  private static final Pattern NOT_FOR_LOGIN =
      Pattern.compile(
          "(allow|auto|check|consumer|default|enable|exclude|fetch|group|heartbeat"
              + "|interceptor|internal|isolation|key|max|metadata|metric|metrics|offsets|partition"
              + "|receive|reconnect|request|retry|send|session|share|socket|spark|value|zookeeper)\\..*"
              + "|client\\.(id|rack)|bootstrap\\.servers");

  @Getter private final List<String> brokers;
  @Getter private final @Nullable String zooKeeper;

  /** Whether a Scala consumer keeps its offsets in Kafka, not in ZooKeeper. */
  @Getter private final boolean commitsToKafka;

  @Getter private final boolean isSecured;
  private final Map<String, Object> login = new TreeMap<>();

  /** The older name of the broker list counts only for a Scala consumer, which prefers it. */
  ClientSettings(Map<String, ?> job, boolean scala) {
    String older = scala ? text(job.get("metadata.broker.list")) : "";
    brokers = split(older.isEmpty() ? text(job.get(BOOTSTRAP)) : older);
    zooKeeper = text(job.get(ZOOKEEPER)).isEmpty() ? null : text(job.get(ZOOKEEPER));
    commitsToKafka = text(job.get(STORAGE)).equalsIgnoreCase("kafka");
    String protocol = text(job.get("security.protocol"));
    isSecured = !protocol.isEmpty() && !protocol.equalsIgnoreCase("PLAINTEXT");
    for (Map.Entry<?, ?> entry : job.entrySet()) {
      String name = String.valueOf(entry.getKey());
      boolean needed =
          isSecured
              ? !NOT_FOR_LOGIN.matcher(name).matches()
              : FOR_ANY_LISTENER.matcher(name).matches();
      if (needed && entry.getValue() != null) {
        login.put(name, entry.getValue());
      }
    }
  }

  /** A copy for a Java client. Passwords are plain text, which every version's classes accept. */
  Map<String, Object> forJavaClient() {
    Map<String, Object> copy = new HashMap<>();
    login.forEach((name, value) -> copy.put(name, unwrap(value)));
    copy.put(BOOTSTRAP, String.join(",", brokers));
    return copy;
  }

  String clusterName() {
    if (!brokers.isEmpty() || zooKeeper == null) {
      return String.join(",", brokers);
    }
    int slash = zooKeeper.indexOf('/');
    String hosts = slash < 0 ? zooKeeper : zooKeeper.substring(0, slash);
    String chroot = slash < 0 ? "" : zooKeeper.substring(slash).replaceAll("/+$", "");
    return String.join(",", split(hosts)) + chroot;
  }

  private static Object unwrap(Object value) {
    return value.getClass().getName().endsWith(".config.types.Password")
        ? Reflect.call(value, "value")
        : value;
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Collection) {
      return ((Collection<?>) value).stream().map(String::valueOf).collect(Collectors.joining(","));
    }
    return value == null ? "" : value.toString().trim();
  }

  private static List<String> split(String list) {
    return Arrays.stream(list.split(","))
        .map(address -> normalized(address.trim()))
        .filter(address -> !address.isEmpty())
        .distinct()
        .sorted()
        .collect(Collectors.toList());
  }

  /** A variable, as in {@code ${env:NAME}}, is left for the client's providers to resolve. */
  private static String normalized(String address) {
    return address.contains("${")
        ? address
        : address.replaceFirst(".*://", "").toLowerCase(Locale.ROOT);
  }

  private List<Object> identity() {
    return Arrays.asList(brokers, zooKeeper, commitsToKafka, forJavaClient());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClientSettings
        && identity().equals(((ClientSettings) other).identity());
  }

  @Override
  public int hashCode() {
    return brokers.hashCode();
  }

  @Override
  public String toString() {
    return clusterName();
  }
}
