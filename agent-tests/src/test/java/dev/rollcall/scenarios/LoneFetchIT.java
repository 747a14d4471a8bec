package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With {@code fetch=raise}, a plain consumer fetches a large record alone. Each job has 256 MB. */
@FullTier
class LoneFetchIT extends LifeScenario {
  private static final Map<String, String> TEN_MB = Map.of("max.message.bytes", "10485760");
  private static final String TOO_LARGE = "RecordTooLargeException";

  @Test
  void aWideBacklogWithoutALargeRecordIsReadWhole() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    Topic images = broker.createTopic("images", 48, TEN_MB).produceSized(80, 100_000);
    Job job = consumer(Stack.CLIENT_0_10, broker, images);
    assertReadsExactly(job.kafka("group.id", "alone-" + images).start(), images.records());
    Path findings = workspace.file("findings.jsonl");

    RunningJob guarded = raising(job).rollcall("findings", findings).start();

    assertReadsExactly(guarded, images.records());
    guarded.awaitFinding("STREAM_OK");
    assertThat(guarded.codes()).containsOnly("STREAM_OK");
    awaitState(guarded, findings, images);
    assertThat(Rollcall.run(workspace, 0, "plan", findings, "--now"))
        .contains("repaired", "10,485,760");
    assertThat(watched(job).start().awaitFinding("FETCH_TOO_SMALL"))
        .contains("Do not set", "fetch.max.bytes");
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "CLIENT_0_10, KAFKA_0_10",
    "CLIENT_0_9, KAFKA_0_10",
    "CLIENT_2_8, KAFKA_0_10",
    "CLIENT_3_9, KAFKA_0_10",
    "CLIENT_0_10, KAFKA_3_9"
  })
  void oneLargeRecordInAWideBacklogIsPassedInOrder(Stack client, BrokerStack stack) {
    Broker broker = Brokers.shared(stack);
    Topic images =
        broker
            .createTopic("images", 48, TEN_MB)
            .produceSized(40, 100_000)
            .produceSized(1, 5_000_000, 7)
            .produceSized(40, 100_000);
    Job job = consumer(client, broker, images);
    if (stack == BrokerStack.KAFKA_0_10) {
      job.kafka("group.id", "alone-" + images).start().awaitLine(TOO_LARGE);
    }

    RunningJob guarded = raising(job).start();

    assertReadsExactly(guarded, images.records());
    for (int partition = 0; partition < 48; partition++) {
      String prefix = images + "/" + partition + "/";
      assertThat(guarded.records().stream().filter(id -> id.startsWith(prefix)))
          .isEqualTo(images.records(partition));
    }
    guarded.awaitFinding("FETCH_RAISED", "offset 40 in partition 7");
    assertThat(guarded.output()).doesNotContain(TOO_LARGE, "RECORD_TOO_LARGE", "HEAP_AT_RISK");
  }

  /** The first poll finds its starts, drains other partitions, and then throws. */
  @Test
  void aSubscriberLosesNothingToTheFailedPoll() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_0_10);
    Topic images =
        broker.createTopic("images", 8, TEN_MB).produceSized(2, 3_000_000, 2, 5).produce(10);
    Job job =
        workspace.job(Stack.CLIENT_0_10, Program.testJob("SubscriberJob"), broker).topics(images);
    job.kafka("group.id", "alone-" + images).start().awaitLine(TOO_LARGE);

    assertReadsExactly(raising(job).start(), images.records());
  }

  @Test
  void aRecordThatCannotFitTheHeapIsNamed() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_0_10);
    Topic images =
        broker
            .createTopic("images", 1, Map.of("max.message.bytes", "101000000"))
            .produce(2)
            .produceSized(1, 90_000_000);

    RunningJob job = raising(consumer(Stack.CLIENT_0_10, broker, images)).start();

    assertThat(job.awaitExit()).isNotZero();
    job.awaitFinding(
        "RECORD_TOO_LARGE", "partition 0 at offset 2", "would not fit the heap", "-Xmx");
    assertThat(job.output()).contains(TOO_LARGE).doesNotContain("OutOfMemoryError");
    assertThat(job.records()).isEqualTo(images.records().subList(0, 2));
  }

  @Test
  void planSaysWhenARunningStreamCanTakeTheLimit() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    Topic images = broker.createTopic("images", 1).produce(1);
    Path findings = workspace.file("findings.jsonl");
    workspace.store(Stack.SPARK_1_6, broker).seed(images, 0);
    RunningJob job =
        raising(workspace.directStream(Stack.SPARK_1_6, broker).topics(images))
            .rollcall("findings", findings)
            .start();
    job.awaitFinding("FETCH_RAISED", "1,048,588");
    awaitState(job, findings, images);
    Rollcall.run(workspace, 0, "plan", findings, "--limit", "5m");
    assertThat(Rollcall.run(workspace, 1, "plan", findings, "--now", "--limit", "5m"))
        .contains("has not raised");

    images.configure("max.message.bytes", 5 << 20);

    job.await(
        "plan --now to exit with 0",
        () ->
            Rollcall.start(workspace, "plan", findings, "--now", "--limit", "5m").awaitExit() == 0);
    assertReadsExactly(job, images.produceSized(1, 4_000_000).records());
  }

  private Job consumer(Stack client, Broker broker, Topic topic) {
    return workspace
        .job(client, Program.PLAIN_CONSUMER, broker)
        .assign(topic, IntStream.range(0, topic.partitions()).toArray());
  }

  private static Job raising(Job job) {
    return watched(job).rollcall("fetch", "raise");
  }
}
