package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_10;
import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.LocalBroker;
import dev.rollcall.harness.Ports;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import dev.rollcall.scenarios.Lookups.Large;
import dev.rollcall.scenarios.Lookups.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the agent learns from each broker through each client. */
class LookupIT extends Scenario {
  private static final String RECEIVER = "receiver";
  private static final int MEGABYTE = 1 << 20;

  @Cases(
      always = {
        "scala, KAFKA_0_8",
        "receiver, KAFKA_0_8",
        "0.9.0.1, KAFKA_0_10",
        "4.4.0, KAFKA_4_4"
      },
      full = {
        "scala, KAFKA_0_10",
        "scala, KAFKA_2_8",
        "receiver, KAFKA_2_8",
        "0.9.0.1, KAFKA_2_8",
        "0.10.0.1, KAFKA_0_10",
        "0.10.0.1, KAFKA_2_8",
        "0.10.2.1, KAFKA_0_10",
        "0.10.2.1, KAFKA_2_8",
        "0.11.0.3, KAFKA_2_8",
        "2.0.0, KAFKA_0_10",
        "2.0.0, KAFKA_2_8",
        "2.2.1, KAFKA_2_8",
        "2.8.2, KAFKA_0_10",
        "2.8.2, KAFKA_4_4",
        "3.9.2, KAFKA_0_10",
        "3.9.2, KAFKA_4_4",
        "4.4.0, KAFKA_2_8"
      })
  void answersAreFreshAndLeaveNothingBehind(String client, BrokerStack stack) throws Exception {
    Broker broker = Brokers.shared(stack);
    Topic orders =
        broker.createTopic("orders", 2, Map.of("max.message.bytes", "5000000")).produce(3);
    String name = orders.name();
    String missing = name + "-missing";
    commit(broker, client, name, 2);
    Lookups lookups = connect(client, broker);

    assertThat(lookups.counts(name, missing)).isEqualTo(Map.of(name, 2));
    assertThat(lookups.bounds(name, 3)).isEqualTo(Map.of(0, "0..3", 1, "0..3"));
    assertThat(lookups.bounds(missing, 1)).isEmpty();
    assertThat(lookups.commits(workspace.group(), name, 2)).isEqualTo(Map.of(1, 2L));
    assertThat(lookups.limits(missing, Map.of()).limit()).isZero();

    boolean old = stack == KAFKA_0_8 || stack == KAFKA_0_10;
    Limits limits =
        lookups.limits(name, old ? Map.of("zookeeper", broker.zooKeeper().address()) : Map.of());
    assertThat(limits).isEqualTo(new Limits(5_000_000, false, "", old, old ? 0 : 104_857_600));

    orders.growTo(3).produce(1);
    assertThat(lookups.counts(name, missing)).isEqualTo(Map.of(name, 3));
    assertThat(lookups.bounds(name, 3)).isEqualTo(Map.of(0, "0..4", 1, "0..4", 2, "0..1"));
    assertThat(lookups.topicNames()).contains(name).doesNotContain(missing);

    lookups.close();
    Await.until("the look-ups' threads to end", () -> lookups.threads().isEmpty());
    assertThat(broker.admin().topics()).doesNotContain(missing);
  }

  @Cases(
      always = {"scala, KAFKA_0_8", "3.9.2, KAFKA_0_10"},
      full = {"receiver, KAFKA_0_10", "scala, KAFKA_2_8", "0.10.0.1, KAFKA_2_8"})
  void findsLargeRecords(String client, BrokerStack stack) throws Exception {
    Broker broker = Brokers.shared(stack);
    Topic photos = broker.createTopic("photos", 1, Map.of("max.message.bytes", "9000000"));
    photos.produce(3).produceSized(1, 2 * MEGABYTE).produce(3).produceSized(1, 4 * MEGABYTE);
    photos.produceSized(1, 3 * MEGABYTE).produce(1);
    Lookups lookups = connect(client, broker);

    for (long fine : new long[] {0, 4, photos.endOffset(0), 999}) {
      assertThat(lookups.largeRecords(photos.name(), fine, 0)).isEmpty();
    }
    List<Large> found = lookups.largeRecords(photos.name(), 0, 30_000);
    assertThat(found).extracting(Large::offset).containsExactly(3L, 7L);
    assertThat(found.get(1).sizeNeeded()).isBetween(4L * MEGABYTE, 4L * MEGABYTE + 200);
    assertThat(lookups.largeRecords(photos.name(), 3, 0)).containsExactly(found.get(0));
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"0.11.0.3", "2.0.0", "2.2.1"})
  void answersForPartitionsThatAreNewToItsConsumer(String client) throws Exception {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 1);
    Lookups lookups = connect(client, broker);
    for (int count = 1; count < 4; orders.growTo(++count)) {
      assertThat(lookups.bounds(orders.name(), count)).hasSize(count);
    }
    Topic refunds = broker.createTopic("refunds", 1);
    assertThat(lookups.countBounds(orders.name(), refunds.name())).isEqualTo(2);
  }

  @Test
  void takesTheLimitFromTheFirstSourceThatHasIt() throws Exception {
    Broker broker = Brokers.shared(KAFKA_0_8);
    String plain = broker.createTopic("plain", 1).name();
    String own =
        broker
            .createTopic("own", 1, Map.of("max.message.bytes", "7000", "cleanup.policy", "compact"))
            .name();
    Path file =
        Files.writeString(workspace.file("server.properties"), "message.max.bytes = 9000 \r\n");
    String zooKeeper = broker.zooKeeper().address();
    Lookups lookups = connect(Lookups.SCALA, broker);

    assertThat(lookups.limits(own, Map.of()).doubt())
        .isEqualTo("brokers older than 0.11 do not tell it");
    assertThat(lookups.limits(plain, Map.of("zookeeper", zooKeeper)).doubt())
        .contains("no override");
    assertThat(lookups.limits(own, Map.of("zookeeper", zooKeeper + "/wrong")).doubt())
        .contains("chroot");

    Map<String, String> settings =
        new HashMap<>(Map.of("zookeeper", zooKeeper, "broker.config", file.toString()));
    assertThat(lookups.limits(plain, settings))
        .isEqualTo(new Limits(9000, false, "", true, 104_857_600));
    assertThat(lookups.limits(own, settings))
        .isEqualTo(new Limits(7000, true, "", true, 104_857_600));
    settings.put("fetch.limit", "1k");
    assertThat(lookups.limits(own, settings))
        .isEqualTo(new Limits(1024, true, "", true, 104_857_600));
  }

  @FullTier
  @Test
  void anOldBrokerGetsOneRequestThatItDoesNotKnow() throws Exception {
    LocalBroker broker = workspace.privateBroker(KAFKA_0_8, Map.of());
    String orders = broker.createTopic("orders", 1).produce(1).name();
    Lookups lookups = connect(Lookups.SCALA, broker);
    for (int interval = 0; interval < 3; interval++) {
      lookups.limits(orders, Map.of());
      lookups.largeRecords(orders, 0, 0);
    }
    assertThat(broker.process().lines())
        .filteredOn(line -> line.contains("Wrong request type"))
        .hasSize(1);
  }

  @FullTier
  @Test
  void outlivesAHangingBrokerALostLeaderAndADeletedTopic() throws Exception {
    LocalBroker broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    LocalBroker peer = broker.addPeer();
    String orders = broker.createTopic("orders", 1).growTo(2, peer).produce(1).name();
    List<Lookups> all = new ArrayList<>();
    for (String client :
        List.of(Lookups.SCALA, "0.9.0.1", "0.10.0.1", "0.10.2.1", "2.0.0", "4.4.0")) {
      all.add(connect(client, broker));
    }
    together(all, lookups -> assertThat(lookups.bounds(orders, 2)).hasSize(2));

    peer.stop();
    peer.deregister();
    Await.until("partition 1 to lose its leader", () -> onlyHasFirst(all.get(0), orders));
    together(
        all,
        lookups -> Await.until("the live partition's bounds", () -> onlyHasFirst(lookups, orders)));

    broker.freeze();
    together(
        all,
        lookups ->
            assertThatThrownBy(() -> lookups.bounds(orders, 2))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("did not answer in time"));
    broker.thaw();

    String brief = broker.createTopic("brief", 1).produce(1).name();
    together(all, lookups -> assertThat(lookups.bounds(brief, 1)).hasSize(1));
    broker.admin().deleteTopic(brief);
    Await.until("the topic to go", () -> all.get(0).counts(brief).isEmpty());
    together(
        all,
        lookups -> {
          Await.until("its leader to drop it", () -> lookups.bounds(brief, 1).isEmpty());
          assertThat(lookups.bounds(orders, 2)).hasSize(1);
        });
    assertThat(broker.admin().topics()).doesNotContain(brief);
  }

  @FullTier
  @Test
  void aStalledBrokerIsNotTakenForAnOldOne() throws Exception {
    LocalBroker broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    String orders = broker.createTopic("orders", 1).name();
    Lookups lookups = connect(Lookups.SCALA, broker);
    lookups.counts(orders);
    broker.freeze();
    // The length of the stall is the fault: longer than an old broker's silence is waited for.
    CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(broker::thaw);
    assertThat(lookups.limits(orders, Map.of()).oldBroker()).isFalse();
    Await.until("the limit", () -> lookups.limits(orders, Map.of()).limit() == 1_048_588);
  }

  @FullTier
  @Test
  void logsInAsTheJobAndNamesTheRightThatIsMissing() throws Exception {
    String listener = "127.0.0.1:" + Ports.free();
    String listeners = "PLAINTEXT://127.0.0.1:{port},SASL_PLAINTEXT://" + listener;
    String module = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    LocalBroker broker =
        workspace.privateBroker(
            KAFKA_2_8,
            Map.of(
                "listeners",
                listeners,
                "advertised.listeners",
                listeners,
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                module + "user_reader=\"open-sesame\";",
                "authorizer.class.name",
                "kafka.security.authorizer.AclAuthorizer",
                "super.users",
                "User:ANONYMOUS"));
    String orders = broker.createTopic("orders", 1).produce(2).name();
    Map<String, String> login =
        Map.of(
            "bootstrap.servers",
            listener,
            "security.protocol",
            "SASL_PLAINTEXT",
            "sasl.mechanism",
            "PLAIN",
            "sasl.jaas.config",
            module + "username=\"reader\" password=\"open-sesame\";");
    List<Lookups> all =
        List.of(
            workspace.own(new Lookups("0.10.2.1", login)),
            workspace.own(new Lookups("3.9.2", login)));

    allow(broker, orders, AclOperation.READ);
    Await.until("the right to read", () -> !all.get(0).counts(orders).isEmpty());
    for (Lookups lookups : all) {
      assertThat(lookups.bounds(orders, 1)).isEqualTo(Map.of(0, "0..2"));
      assertThat(lookups.limits(orders, Map.of()).doubt())
          .contains("lacks the DESCRIBE_CONFIGS right");
      assertThat(lookups.largeRecords(orders, 0, 0)).isEmpty();
    }
    allow(broker, orders, AclOperation.DESCRIBE_CONFIGS);
    together(
        all,
        lookups ->
            Await.until("the limit", () -> lookups.limits(orders, Map.of()).limit() == 1_048_588));
  }

  private static void allow(Broker broker, String topic, AclOperation operation) throws Exception {
    try (Admin admin =
        Admin.create(Map.<String, Object>of("bootstrap.servers", broker.bootstrapServers()))) {
      var resource = new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL);
      var entry = new AccessControlEntry("User:reader", "*", operation, AclPermissionType.ALLOW);
      admin.createAcls(List.of(new AclBinding(resource, entry))).all().get();
    }
  }

  /** A client may still try the broker that has gone, and fail once. */
  private static boolean onlyHasFirst(Lookups lookups, String topic) throws Exception {
    try {
      return lookups.bounds(topic, 2).equals(Map.of(0, "0..1"));
    } catch (IOException once) {
      return false;
    }
  }

  private static void together(List<Lookups> all, Step step) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Callable<Void>> calls =
          all.stream()
              .<Callable<Void>>map(
                  each ->
                      () -> {
                        step.with(each);
                        return null;
                      })
              .toList();
      for (Future<Void> done : threads.invokeAll(calls, 2, TimeUnit.MINUTES)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** With settings that would do harm if the look-up client took them over. */
  private Lookups connect(String client, Broker broker) throws Exception {
    Map<String, String> kafka = new HashMap<>();
    kafka.put("group.id", workspace.group());
    kafka.put("enable.auto.commit", "true");
    kafka.put("interceptor.classes", "com.example.Absent");
    kafka.put("metric.reporters", "com.example.Absent");
    if (client.equals(RECEIVER)) {
      kafka.put("zookeeper.connect", broker.zooKeeper().address());
    } else {
      kafka.put("bootstrap.servers", broker.bootstrapServers());
    }
    return workspace.own(new Lookups(client.equals(RECEIVER) ? Lookups.SCALA : client, kafka));
  }

  /** Commits for partition 1, where a job with this client would. */
  private void commit(Broker broker, String client, String topic, long offset) {
    if (client.equals(RECEIVER) || client.equals(Lookups.SCALA)) {
      broker
          .zooKeeper()
          .write("/consumers/" + workspace.group() + "/offsets/" + topic + "/1", "" + offset);
      return;
    }
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.bootstrapServers(), "group.id", workspace.group());
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.commitSync(Map.of(new TopicPartition(topic, 1), new OffsetAndMetadata(offset)));
    }
  }

  private interface Step {
    void with(Lookups lookups) throws Exception;
  }
}
