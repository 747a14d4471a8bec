package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_10;
import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_3_9;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A 2 MB record at offset 3 stops a job. {@link LargeRecordIT} shows the same with no agent. */
class BlockingRecordIT extends LifeScenario {
  private static final int LARGE = 2_000_000;
  private static final String PLACE = "partition 0 at offset 3";
  private static final String SIZE = "needs 2,000,0";

  @FullTier
  @Test
  void directStreamGetsPastItAtItsNextStart() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic images = topicForLargeRecords(broker);
    OffsetStore store = workspace.store(SPARK_1_6, broker).seed(images, 0);
    Job job = raising(workspace.directStream(SPARK_1_6, broker).topics(images));

    diesOnTheRecord(job, images, "Ran out of messages");

    // The sample may have saved the empty batch that followed the failed one.
    store.put(images, 0, 2);
    assertReadsExactly(job.start(), images.recordsFrom(0, 2));
  }

  @Test
  void oldConsumerGetsPastItAtOnce() {
    Broker broker = Brokers.shared(KAFKA_0_10);
    Topic images = topicForLargeRecords(broker);
    Job job = raising(workspace.job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker).assign(images, 0));

    RunningJob running = job.start().awaitRecords(2).awaitIdle();
    running.awaitFinding("LIMIT_UNKNOWN", images);

    block(images);

    assertReadsExactly(running, images.records());
    running.awaitFinding("FETCH_RAISED", "offset 3");
  }

  @FullTier
  @Test
  void receiverThatStaysUpAndReadsNothing() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic images = topicForLargeRecords(broker);
    Job receiver =
        workspace
            .job(SPARK_1_6, Program.RECEIVER, broker)
            .kafka("auto.offset.reset", "smallest")
            .kafka("auto.commit.interval.ms", 500);
    RunningJob job = watched(receiver.topics(images)).start().awaitRecords(2);

    block(images);

    job.awaitFinding("RECORD_TOO_LARGE", images, PLACE, SIZE);
    assertReadsExactly(job, images.records().subList(0, 3));
  }

  @FullTier
  @Test
  void consumerThatStallsInSilence() {
    Broker broker = Brokers.shared(KAFKA_3_9);
    Topic images = topicForLargeRecords(broker);
    Job consumer = workspace.job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker).assign(images, 0);
    RunningJob alone = consumer.kafka("group.id", "alone-" + images).start().awaitRecords(2);
    RunningJob guarded = watched(consumer).start().awaitRecords(2);

    block(images);

    guarded.awaitFinding("RECORD_TOO_LARGE", images, PLACE);
    assertReadsExactly(alone, images.records().subList(0, 3));
    assertThat(alone.output()).doesNotContain("Exception");
  }

  private static RunningJob diesOnTheRecord(Job raising, Topic images, String error) {
    RunningJob job = raising.start().awaitRecords(2).awaitIdle();
    job.awaitFinding("LIMIT_UNKNOWN", images);
    block(images);
    assertThat(job.awaitExit()).isNotZero();
    assertThat(job.output()).contains(error);
    job.awaitFinding("RECORD_TOO_LARGE", images, PLACE);
    return job;
  }

  private static Job raising(Job job) {
    return job.withAgent().rollcall("fetch", "raise");
  }

  private static Topic topicForLargeRecords(Broker broker) {
    return broker.createTopic("images", 1, Map.of("max.message.bytes", "5000000")).produce(2);
  }

  private static void block(Topic images) {
    images.produce(1).produceSized(1, LARGE).produce(1);
  }
}
