package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job's offset lies outside the log. */
class ExpiryIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_1_6", "SPARK_2_4"})
  void streamDiesOnAnExpiredOffsetUnlessItMaySkip(Stack spark) {
    Topic orders = startingAtTen("orders");
    Topic grown = broker.createTopic("grown", 2).produce(25).deleteRecordsBefore(1, 7);
    workspace.store(spark, broker).seed(grown, 0).put(orders, 0, 4);
    Job job = workspace.directStream(spark, broker).withAgent();

    RunningJob warned = job.topics(orders).start();
    assertBelowTheStart(warned, orders);
    warned.awaitLine("OffsetOutOfRangeException");
    warned.kill();
    assertThat(warned.records()).isEmpty();

    // The sample may have saved the empty batch that followed the failed one.
    workspace.store(spark, broker).put(orders, 0, 4);
    RunningJob skipping = job.topics(orders, grown).rollcall("expired", "skip").start();
    assertReadsExactly(
        skipping, all(orders.recordsFrom(0, 10), grown.records(0), grown.recordsFrom(1, 7)));
    skipping.awaitFinding("RECORDS_EXPIRED", orders, "6 offsets", "goes on from the log's start");
    skipping.awaitFinding("RECORDS_EXPIRED", grown, "7 offsets in partition 1");
  }

  @Test
  void consumerDiesOnAnExpiredOffsetUnlessItMaySkip() {
    Topic orders = startingAtTen("orders");
    Job job = consumerAt(orders, 4);

    Tier.onlyInFull(() -> assertDiesOutOfRange(job.start()));

    RunningJob warned = job.withAgent().start();
    assertBelowTheStart(warned, orders);
    assertDiesOutOfRange(warned);

    RunningJob skipping = job.withAgent().rollcall("expired", "skip").start();
    assertReadsExactly(skipping, orders.recordsFrom(0, 10));
    skipping.awaitFinding("RECORDS_EXPIRED", orders, "6 offsets");
  }

  @FullTier
  @Test
  void consumerBeyondTheEndIsNeverMoved() {
    Topic orders = startingAtTen("orders");

    RunningJob job = consumerAt(orders, 90).withAgent().rollcall("expired", "skip").start();

    job.awaitFinding("OFFSET_OUT_OF_RANGE", orders, "is at 90 but ends at 25");
    assertDiesOutOfRange(job);
  }

  @FullTier
  @Test
  void streamBeyondTheEndIsNeverMoved() {
    Topic orders = startingAtTen("orders");
    OffsetStore store = workspace.store(SPARK_1_6, broker);
    store.put(orders, 0, 90);
    Job stream = workspace.directStream(SPARK_1_6, broker).topics(orders);

    RunningJob job = stream.withAgent().rollcall("expired", "skip").start();

    job.awaitFinding("OFFSET_OUT_OF_RANGE", orders, "is at 90 but ends at 25");
    job.awaitLine("numRecords must not be negative");
    assertThat(job.records()).isEmpty();
    assertThat(job.codes()).doesNotContain("RECORDS_EXPIRED");
  }

  private Topic startingAtTen(String prefix) {
    return broker.createTopic(prefix, 1).produce(25).deleteRecordsBefore(0, 10);
  }

  private Job consumerAt(Topic topic, long offset) {
    return workspace
        .job(CLIENT_2_8, Program.testJob("ConsumersJob"), broker)
        .assign(topic, 0)
        .arg("seek", topic + ":0:" + offset)
        .kafka("auto.offset.reset", "none");
  }

  private static void assertBelowTheStart(RunningJob job, Topic topic) {
    job.awaitFinding("OFFSET_OUT_OF_RANGE", topic, "is at 4 but starts at 10", "expired=skip");
    job.awaitFinding("RECORDS_EXPIRED", topic, "6 offsets");
  }

  private static void assertDiesOutOfRange(RunningJob job) {
    assertThat(job.awaitExit()).isNotZero();
    assertThat(job.output()).contains("OffsetOutOfRangeException");
    assertThat(job.records()).isEmpty();
  }
}
