package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Structured Streaming. A query runs no empty batches, so a later record shows that it is done. */
class StructuredStreamingIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"SPARK_2_4", "SPARK_3_5", "SPARK_4_3"})
  void assignReadsEachRecordOnceThroughTwoGrowthsAndAKill(Stack spark) {
    Topic orders = grownTopic(broker, "orders");
    Job query = job(spark).arg("assign", "{\"" + orders + "\":[0,1]}");
    Job guarded = watched(query).rollcall("topics", orders).rollcall("catchup.rate", 10);

    RunningJob first = guarded.arg("hangOn", orders + "/4/0").start();
    first.awaitRecords(orders.records()).awaitFinding("CAUGHT_UP", orders);
    assertThat(first.batches().get(0)).as("a paced first batch").isLessThan(100);
    orders.growTo(5).produce(5, 4);
    first.awaitLine("Hanging on");
    first.kill();
    orders.growTo(6).produce(5);
    RunningJob second = guarded.start();
    second.await(
        "all records", () -> all(first.records(), second.records()).containsAll(orders.records()));
    second.awaitRecords(AuditScenario.oneMore(orders));

    ConsumerScenario.assertOnceEach(orders.records(), first, second);
    second.awaitFinding("PARTITIONS_ADDED", "set assign to {\"" + orders + "\":[0,1,2,3,4,5]}");
    assertThat(all(first.codes(), second.codes()))
        .doesNotContain("CHECK_FAILED", "RECORDS_SKIPPED");
  }

  @Cases(
      always = "SPARK_4_3",
      full = {"SPARK_2_1", "SPARK_2_4", "SPARK_3_5"})
  void eachKindOfQueryGetsItsVerdict(Stack spark) {
    Topic listed = grownTopic(broker, "listed");
    Topic named = grownTopic(broker, "named");
    Topic matched = broker.createTopic("matched", 2).produce(5);
    Topic lossy = broker.createTopic("lossy", 1).produce(25).deleteRecordsBefore(0, 10);
    Topic stale = grownTopic(broker, "stale");
    Topic large =
        broker
            .createTopic("large", 1, Map.of("max.message.bytes", "5000000"))
            .produceSized(1, 2_000_000);
    Job job =
        job(spark)
            .arg("queries", "listed,named,matched,lossy,stale,large")
            .arg("listed.assign", "{\"" + listed + "\":[0,1]}")
            .arg("named.assign", "{\"" + named + "\":[0,1]}")
            .arg("matched.subscribePattern", matched + ".*")
            .arg("lossy.subscribe", lossy)
            .arg("lossy.failOnDataLoss", false)
            .arg("lossy.startingOffsets", "{\"" + lossy + "\":{\"0\":0}}")
            .arg("stale.subscribe", stale)
            .arg("stale.startingOffsets", "{\"" + stale + "\":{\"0\":5,\"1\":7}}")
            .arg("large.subscribe", large);
    List<String> readAnyway =
        all(listed.records(0, 1), named.records(0, 1), matched.records(), lossy.recordsFrom(0, 10));
    Path findings = workspace.file("findings.jsonl");

    Optional<RunningJob> alone = job.arg("checkpoint", workspace.file("alone")).startAsControl();
    RunningJob guarded =
        watched(job)
            .rollcall("topics", named)
            .rollcall("fetch", "raise")
            .rollcall("findings", findings)
            .start();

    alone.ifPresent(
        control -> assertUnaided(control.awaitRecords(readAnyway), spark, named, large));
    List<String> expected = all(readAnyway, named.records(2, 3), large.records());
    guarded.awaitRecords(expected).awaitFinding("STREAM_OK", matched);
    guarded.awaitFinding(
        "PARTITIONS_UNREAD", listed, "partitions 2-3", "50 records", "rollcall.topics");
    guarded.awaitFinding("RECORDS_EXPIRED", lossy, "10 offsets");
    guarded.awaitFinding("PARTITIONS_UNREAD", stale, "{\"0\":5,\"1\":7,\"2\":-2,\"3\":-2}");
    guarded.awaitFinding("FETCH_RAISED", "5,000,000");
    assertThat(guarded.records()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(guarded.codes()).doesNotContain("CHECK_FAILED", "NOT_CHECKED");

    List.of(listed, named, matched).forEach(topic -> awaitState(guarded, findings, topic));
    assertThat(Rollcall.run(workspace, 1, "plan", findings, "--grow", listed + "=5"))
        .contains("misses", "-Drollcall.topics=");
    assertThat(
            Rollcall.run(workspace, 0, "plan", findings, "--grow", named + "=5," + matched + "=3"))
        .contains("repaired");

    guarded.awaitRecords(matched.growTo(3).produce(5).records());
    guarded.await(
        "the account", () -> Files.readString(findings).contains("[[0,0,10],[1,0,10],[2,0,5]]"));
    AuditRun audit = AuditRun.of(workspace, findings);
    assertThat(audit.records(matched, "processed")).isEqualTo(matched.records());
    assertThat(audit.records(lossy, "expired")).isEqualTo(lossy.records().subList(0, 10));
    guarded.awaitRecords(named.growTo(5).produce(1).records());
    assertThat(guarded.records()).doesNotHaveDuplicates();
    assertThat(guarded.findings("RECORDS_EXPIRED")).hasSize(1);
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"SPARK_3_5", "SPARK_4_3"})
  void addedPartitionsFollowTheQuerysIsolationAndStartingTimestamp(Stack spark) throws Exception {
    Topic timed = grownTopic(broker, "named-timed");
    long since = System.currentTimeMillis() + 1;
    Await.until("the clock to move on", () -> System.currentTimeMillis() >= since);
    List<String> recent = AuditScenario.oneMore(timed);
    Topic open = grownTopic(broker, "named-open");
    String uncommitted = open + "/2/25";
    Job job =
        job(spark)
            .arg("queries", "timed,open")
            .arg("timed.assign", "{\"" + timed + "\":[0,1]}")
            .arg("timed.startingTimestamp", since)
            .arg("open.assign", "{\"" + open + "\":[0,1]}")
            .arg("open.kafka.isolation.level", "read_committed");
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "transactional.id",
            open.name(),
            "transaction.timeout.ms",
            600_000);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(open.name(), 2, uncommitted, "value")).get();

      RunningJob alone = job.arg("checkpoint", workspace.file("alone")).start();
      Outcome.of(alone.awaitRecords(52), timed)
          .read(timed.recordsFrom(0, 25), timed.recordsFrom(1, 25));
      alone.kill();
      RunningJob guarded =
          watched(job)
              .rollcall("topics", "named-*")
              .start()
              .awaitRecords(all(recent, open.records()));
      producer.commitTransaction();

      assertThat(guarded.awaitRecords(List.of(uncommitted)).records())
          .containsExactlyInAnyOrderElementsOf(all(recent, open.records(), List.of(uncommitted)));
    }
  }

  private static void assertUnaided(RunningJob alone, Stack spark, Topic named, Topic large) {
    alone.awaitLine("Specified");
    if (spark == SPARK_2_1) {
      alone.awaitLine("RecordTooLargeException");
    } else {
      alone.awaitRecords(large.records());
    }
    Outcome.of(alone, named).read(0, 1);
    alone.kill();
  }

  private Job job(Stack spark) {
    return workspace
        .job(spark, Program.testJob("StructuredJob"), broker)
        .platform(spark.sparkModule("spark-sql"))
        .library(spark.sparkModule("spark-sql-kafka-0-10"))
        .checkpointed();
  }
}
