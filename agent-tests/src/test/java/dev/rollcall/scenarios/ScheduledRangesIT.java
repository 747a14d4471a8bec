package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.GappedLog;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Jobs that read given offsets with {@code KafkaUtils.createRDD}, and end. */
class ScheduledRangesIT extends LifeScenario {

  @Cases(
      always = "SPARK_2_4, KAFKA_2_8",
      full = {
        "SPARK_1_3, KAFKA_0_8",
        "SPARK_2_4_KAFKA_0_8, KAFKA_0_10",
        "SPARK_2_1, KAFKA_0_10",
        "SPARK_4_3, KAFKA_4_4"
      })
  void eachKindOfCallGetsItsVerdict(Stack spark, BrokerStack broker) {
    new Calls(spark, broker).run();
  }

  @FullTier
  @Test
  void strictModeFailsAStaleCallBeforeItReads() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic stale = grownTopic(broker, "stale");

    RunningJob job =
        job(SPARK_2_4, broker, call(stale, 0, 25, 0, 1)).withAgent("mode=strict").start();

    assertThat(job.awaitExit()).isOne();
    assertThat(job.awaitLine("Call failed")).contains("PARTITIONS_UNREAD");
    assertThat(job.records()).isEmpty();
  }

  private Job job(Stack spark, Broker broker, String... calls) {
    String name = spark.hasOldConnector() ? "OldRangesJob" : "NewRangesJob";
    return workspace
        .job(spark, Program.testJob("scheduled." + name), broker)
        .arg("calls", String.join(",", calls));
  }

  private static String call(Topic topic, long from, long until, int... partitions) {
    return IntStream.of(partitions)
        .mapToObj(partition -> topic + ":" + partition + ":" + from + ":" + until)
        .collect(Collectors.joining("+"));
  }

  /** A topic for each case, and one job that reads them all. */
  private final class Calls {
    private final Broker broker;
    private final Topic stale;
    private final Topic replayed;
    private final Topic oneByOne;
    private final Topic expired;
    private final Topic large;
    private final Topic gapped;
    private final boolean largeRecordsBlock;
    private final Job job;

    Calls(Stack spark, BrokerStack brokers) {
      broker = Brokers.shared(brokers);
      largeRecordsBlock = brokers.version().startsWith("0.");
      stale = grownTopic(broker, "stale");
      replayed = grownTopic(broker, "replayed");
      oneByOne = broker.createTopic("one-by-one", 2).produce(5);
      expired = broker.createTopic("expired", 1).produce(10).deleteRecordsBefore(0, 10).produce(15);
      large =
          broker
              .createTopic("large", 1, Map.of("max.message.bytes", "5000000"))
              .produce(1)
              .produceSized(1, 2_000_000);
      gapped = gappedTopic();
      job =
          job(
              spark,
              broker,
              call(stale, 0, 25, 0, 1),
              call(replayed, 0, 10, 0, 1),
              call(oneByOne, 0, 5, 0),
              call(oneByOne, 0, 5, 1),
              call(expired, 0, 25, 0),
              // The first call leaves a consumer with the old size in Spark's cache.
              call(large, 0, 1, 0),
              call(large, 1, 2, 0),
              call(gapped, 0, 5, 0));
    }

    void run() {
      FindingEvents findings = new FindingEvents(workspace.file("findings.jsonl"));
      Optional<RunningJob> alone = job.startAsControl();
      RunningJob told = guarded().rollcall("findings", findings.file()).start();

      for (RunningJob run : withControl(told, alone)) {
        assertThat(run.awaitExit()).isOne();
        assertThat(run.records(stale)).containsExactlyInAnyOrderElementsOf(stale.records(0, 1));
        assertThat(run.records(expired)).isEmpty();
        assertThat(run.records(large)).hasSize(largeRecordsBlock ? 1 : 2);
      }
      alone.ifPresent(
          control ->
              assertThat(told.records()).containsExactlyInAnyOrderElementsOf(control.records()));
      assertTold(told);
      assertThat(findings.standing()).contains("PARTITIONS_UNREAD", "OFFSET_OUT_OF_RANGE");
      assertThat(Rollcall.run(workspace, 1, "plan", findings.file(), "--grow", oneByOne + "=4"))
          .contains("misses", "Make a range for each partition");
      assertThat(AuditRun.of(workspace, findings.file()).records(expired, "expired"))
          .isEqualTo(expired.records().subList(0, 10));
      assertMended();
    }

    private void assertTold(RunningJob told) {
      told.awaitFinding("PARTITIONS_UNREAD", stale, "partitions 2-3", "50 records", "looks stale");
      told.awaitFinding("NOT_CHECKED", replayed, "replay");
      told.awaitFinding("OFFSET_OUT_OF_RANGE", expired, "is at 0 but starts at 10");
      told.awaitFinding(largeRecordsBlock ? "FETCH_TOO_SMALL" : "FETCH_BELOW_LIMIT", large);
      told.awaitFinding("OFFSET_GAPS", gapped);
      assertThat(told.findings("PARTITIONS_UNREAD")).hasSize(1);
      assertThat(told.findings("NOT_CHECKED")).hasSize(1);
      assertThat(told.codes()).doesNotContain("CHECK_FAILED", "PARTITIONS_ADDED", "PARALLELISM");
    }

    private void assertMended() {
      RunningJob mended =
          guarded()
              .rollcall("expired", "skip")
              .rollcall("fetch", "raise")
              .rollcall("topics", stale)
              .start();
      mended.awaitExit();

      assertThat(mended.records(expired)).isEqualTo(expired.recordsFrom(0, 10));
      assertThat(mended.records(large)).isEqualTo(large.records());
      assertThat(mended.records(stale)).containsExactlyInAnyOrderElementsOf(stale.records(0, 1));
      mended.awaitFinding("RECORDS_EXPIRED", expired, "10 offsets", "goes on");
      assertThat(mended.codes())
          .contains("FETCH_RAISED", "PARTITIONS_UNREAD")
          .doesNotContainAnyElementsOf(
              List.of("OFFSET_OUT_OF_RANGE", "FETCH_TOO_SMALL", "CHECK_FAILED"));
    }

    /** Old brokers show a topic's own settings only in ZooKeeper. */
    private Job guarded() {
      return largeRecordsBlock
          ? job.withAgent().rollcall("zookeeper", broker.zooKeeper().address())
          : job.withAgent();
    }

    /** Old brokers have no transactions. */
    private Topic gappedTopic() {
      if (largeRecordsBlock) {
        return broker.createTopic("gapped", 1, Map.of("cleanup.policy", "compact")).produce(5);
      }
      Topic topic = broker.createTopic("gapped", 1);
      new GappedLog(broker, topic, 0).commit(2).commit(3);
      return topic;
    }
  }
}
