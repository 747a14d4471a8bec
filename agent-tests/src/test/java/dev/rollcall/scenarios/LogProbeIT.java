package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.GappedLog;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.SecuredKafka;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.scenarios.Probes.Policy;
import dev.rollcall.scenarios.Probes.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the agent learns of gaps, ages, sizes and retention from each broker. */
class LogProbeIT extends Scenario {
  private static final long WEEK = 604_800_000;
  private static final long UNLIMITED = Long.MAX_VALUE;
  private static final List<String> CLIENTS =
      List.of(Lookups.SCALA, "0.10.0.1", "0.11.0.3", "2.0.0", "4.4.0");

  @Cases(
      always = {"scala, KAFKA_0_8", "4.4.0, KAFKA_4_4"},
      full = {"0.9.0.1, KAFKA_0_10", "2.0.0, KAFKA_0_10", "scala, KAFKA_2_8"})
  void aPlainLogHasAnAgeASizeAndNoGaps(String client, BrokerStack stack) throws Exception {
    Broker broker = Brokers.shared(stack);
    long before = System.currentTimeMillis();
    Topic orders = broker.createTopic("orders", 3).produceSized(100, 1_000, 0);
    long after = System.currentTimeMillis();
    orders.produceSized(60, 100_000, 1);
    Probes probes = connect(client, broker);

    Map<Integer, Sample> samples = probes.sample(orders, 0, false);
    assertThat(summaries(samples))
        .containsExactly("NONE from 0", "NONE_SEEN from 0", "NONE from 0");
    assertThat(samples.get(0).bytes()).isBetween(100_000L, 110_000L);
    assertThat(samples.get(1).bytes()).isCloseTo(6_000_000L, withinPercentage(1));
    assertThat(samples.get(2).bytes()).isZero();
    assertThat(samples.get(2).timestamp()).isEqualTo(-1);
    if (stack == KAFKA_0_8) {
      assertThat(samples.get(0).timestamp()).isEqualTo(-1);
    } else {
      assertThat(samples.get(0).timestamp()).isBetween(before, after);
    }

    Map<Integer, Sample> later = probes.sample(orders, 55, false);
    assertThat(summaries(later)).containsExactly("NONE from 55", "NONE from 55");
    assertThat(later.get(0).bytes()).isBetween(45_000L, 50_000L);
  }

  @Test
  void manyPartitionsWithLargeBatchesAreAllSeen() throws Exception {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic photos = broker.createTopic("photos", 20).produceSized(1, 900_000);
    photos.deleteRecordsBefore(0, 1);

    List<String> seen = summaries(connect("2.0.0", broker).sample(photos, 0, false));

    assertThat(seen.get(0)).isEqualTo("NONE from 1");
    assertThat(seen.subList(1, seen.size())).hasSize(19).containsOnly("NONE from 0");
  }

  @Cases(always = "KAFKA_4_4", full = "KAFKA_2_8")
  void findsTransactions(BrokerStack stack) throws Exception {
    Broker broker = Brokers.shared(stack);
    Topic payments = transactionalTopic(broker);

    for (String client : stack == KAFKA_4_4 ? List.of("4.4.0") : CLIENTS) {
      assertTransactionsFound(connect(client, broker), client, payments);
    }
  }

  @Cases(always = "KAFKA_2_8", full = "KAFKA_0_10")
  void findsTheFirstRecordThatCompactionLeft(BrokerStack stack) throws Exception {
    Broker broker = Brokers.shared(stack);
    Topic profiles = broker.createTopic("profiles", 4, GappedLog.COMPACTED);
    Stream.of(
            new GappedLog(broker, profiles, 0).write(0, 10).write(0, 10).roll(),
            new GappedLog(broker, profiles, 1).write(0, 10).write(0, 4).roll(),
            new GappedLog(broker, profiles, 2)
                .compressedWith("gzip")
                .write(0, 10)
                .write(0, 4)
                .roll(),
            new GappedLog(broker, profiles, 3).compressedWith("gzip").write(0, 10).roll())
        .forEach(GappedLog::awaitCompaction);

    for (String client : List.of(Lookups.SCALA, "0.10.0.1", "2.0.0", "3.9.2")) {
      Probes probes = connect(client, broker);
      assertThat(summaries(probes.sample(profiles, 0, false)))
          .as(client)
          .containsExactly("FOUND from 10", "FOUND from 4", "FOUND from 4", "NONE from 0");
      assertThat(summaries(probes.sample(profiles, 10, false)))
          .as(client)
          .containsOnly("NONE from 10");
    }
  }

  @Test
  void aCompressedLogOfAnOldBrokerIsNotCalledWhole() throws Exception {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 1);
    new GappedLog(broker, orders, 0).compressedWith("gzip").write(0, 10);

    assertThat(summaries(connect(Lookups.SCALA, broker).sample(orders, 0, false)))
        .containsExactly("UNKNOWN from -1");
  }

  @FullTier
  @Test
  void looksThroughTheJobsLogin() throws Exception {
    SecuredKafka kafka = new SecuredKafka(workspace);
    Topic payments = transactionalTopic(kafka.broker());
    Topic hidden = kafka.broker().createTopic("hidden", 1).produce(1);
    kafka.allow(AclOperation.DESCRIBE, hidden);
    Topic videos =
        kafka.broker().createTopic("videos", 1, Map.of("max.message.bytes", "2000000000"));
    kafka.allow(AclOperation.READ, videos.produce(1));
    kafka.allow(AclOperation.DESCRIBE_CONFIGS, videos);
    kafka.allow(AclOperation.READ, payments);

    for (String client : List.of("0.10.2.1", "0.11.0.3", "2.0.0", "4.4.0")) {
      Probes probes = workspace.own(new Probes(client, kafka.settings()));
      Await.until("the right to read", () -> !probes.sample(payments, 0, false).isEmpty());
      assertTransactionsFound(probes, client, payments);
      assertThatThrownBy(() -> probes.sample(hidden, 0, false))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("READ right");
      probes.policy(videos, Map.of());
      assertThat(probes.sample(videos, 0, false)).as("a batch that may not fit the heap").isEmpty();
    }
    assertThat(kafka.broker().admin().groups()).isEmpty();
    assertThat(kafka.broker().admin().topics()).doesNotContain("__consumer_offsets");
  }

  @ParameterizedTest(name = "{0} on {1}")
  @CsvSource({"scala, KAFKA_2_8", "4.4.0, KAFKA_4_4"})
  void brokersTellWhatATopicKeeps(String client, BrokerStack stack) throws Exception {
    Broker broker = Brokers.shared(stack);
    Probes probes = connect(client, broker);
    Map<Map<String, String>, Policy> cases =
        Map.of(
            Map.of(),
            new Policy("NOT_COMPACTED", WEEK, UNLIMITED),
            Map.of("cleanup.policy", "compact", "retention.ms", "60000"),
            new Policy("COMPACTED", UNLIMITED, UNLIMITED),
            Map.of("cleanup.policy", "compact,delete", "retention.bytes", "5000"),
            new Policy("COMPACTED", WEEK, 5000));

    for (var each : cases.entrySet()) {
      assertThat(probes.policy(broker.createTopic("kept", 1, each.getKey()), Map.of()))
          .isEqualTo(each.getValue());
    }
  }

  @Test
  void anOldBrokersPolicyNeedsBothZooKeeperAndTheFile() throws Exception {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 1, Map.of("retention.bytes", "5000"));
    String file =
        Files.writeString(workspace.file("server.properties"), "broker.id=0\nlog.retention.hours=2")
            .toString();
    String zooKeeper = broker.zooKeeper().address();
    Probes probes = connect(Lookups.SCALA, broker);

    assertThat(probes.policy(orders, Map.of("broker.config", file)))
        .isEqualTo(new Policy("UNKNOWN", -1, -1));
    assertThat(probes.policy(orders, Map.of("zookeeper", zooKeeper)))
        .isEqualTo(new Policy("UNKNOWN", -1, 5000));
    assertThat(probes.policy(orders, Map.of("zookeeper", zooKeeper, "broker.config", file)))
        .isEqualTo(new Policy("NOT_COMPACTED", 7_200_000, 5000));
  }

  @Cases(
      always = {"SPARK_1_6, false", "SPARK_2_1, false", "SPARK_4_3, true"},
      full = {"SPARK_2_4_KAFKA_0_8, false", "SPARK_2_4, true", "SPARK_3_5, true"})
  void onlySomeConnectorsCanAcceptGaps(Stack spark, boolean can) throws Exception {
    List<Path> jars =
        Artifacts.resolve(
            Stream.concat(spark.platform().stream(), spark.libraries().stream()).toList());
    String stream =
        "org.apache.spark.streaming.%s.DirectKafkaInputDStream"
            .formatted(spark.hasOldConnector() ? "kafka" : "kafka010");

    assertThat(Probes.gapSupport(jars, stream, true)).isEqualTo(can ? "ON" : "ABSENT");
    assertThat(Probes.gapSupport(jars, stream, false)).isEqualTo(can ? "OFF" : "ABSENT");
  }

  /** Committed; aborted first; a marker behind a long plain stretch; no transaction. */
  private static Topic transactionalTopic(Broker broker) {
    Topic payments = broker.createTopic("payments", 4).produce(6, 3);
    new GappedLog(broker, payments, 0).commit(5);
    new GappedLog(broker, payments, 1).compressedWith("gzip").abort(3).commit(1);
    new GappedLog(broker, payments.produceSized(30, 100_000, 2), 2).commit(1);
    return payments;
  }

  private static void assertTransactionsFound(Probes probes, String client, Topic payments)
      throws Exception {
    String found = "FOUND from %d in transactions";
    assertThat(summaries(probes.sample(payments, 0, false)))
        .as(client)
        .containsExactly(found.formatted(0), found.formatted(0), found.formatted(0), "NONE from 0");
    assertThat(summaries(probes.sample(payments, 0, true)))
        .as(client + ", committed only")
        .containsExactly(found.formatted(0), found.formatted(4), found.formatted(0), "NONE from 0");
    assertThat(probes.sample(payments, 5, false).get(0).summary())
        .as(client + ", at the marker")
        .isEqualTo(found.formatted(6));
    assertThat(probes.sample(payments, 6, false).get(0).summary())
        .as(client + ", at the end")
        .isEqualTo("NONE from 6 in transactions");
  }

  private static List<String> summaries(Map<Integer, Sample> samples) {
    return samples.values().stream().map(Sample::summary).toList();
  }

  private Probes connect(String client, Broker broker) throws Exception {
    return workspace.own(
        new Probes(client, Map.of("bootstrap.servers", broker.bootstrapServers())));
  }
}
