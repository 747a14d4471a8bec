package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_1;
import static dev.rollcall.harness.Stack.SPARK_2_4_KAFKA_0_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeperStore;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The second incident: the topic's limit was raised, and the job's fetch size was not. */
class LargeRecordIT extends Scenario {
  private static final int TWO_MB = 2_000_000;
  private static final int HUNDRED_MB = 100_000_000;
  private static final Map<String, String> RAISED = Map.of("max.message.bytes", "101000000");

  /** Newer brokers send an old client nothing above their own fetch.max.bytes of 55 MiB. */
  private static final int FIFTY_MB = 50_000_000;

  private static final Map<String, String> HALF_RAISED = Map.of("max.message.bytes", "51000000");

  @Test
  void directStream() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic images = broker.createTopic("images", 1, RAISED);
    workspace.store(SPARK_1_6, broker).seed(images, 0);
    Job job = workspace.directStream(SPARK_1_6, broker).topics(images);
    Job guarded = job.withAgent().rollcall("zookeeper", broker.zooKeeper().address());

    assertWarnedInTime(guarded, images, "fetch.message.max.bytes");
    assertBlocked(job, "Ran out of messages before reaching ending offset");
    assertRaiseReadsAll(guarded, images, HUNDRED_MB);
  }

  @FullTier
  @Test
  void receiverThatTakesNoSettings() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic images = broker.createTopic("images", 1, RAISED);

    assertWarnedInTime(
        receiver(broker, images, "warned").withAgent(), images, "fetch.message.max.bytes");
    assertBlocked(receiver(broker, images, "alone"), "MessageSizeTooLargeException");
    assertRaiseReadsAll(
        receiver(broker, images, "raised").withAgent().heap("3g"), images, HUNDRED_MB);
  }

  @Test
  void receiverWithSettings() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images =
        broker
            .createTopic("images", 1, Map.of("max.message.bytes", "5000000"))
            .produceSized(1, TWO_MB);

    RunningJob job =
        workspace
            .job(SPARK_2_4_KAFKA_0_8, Program.RECEIVER, broker)
            .topics(images)
            .kafka("auto.offset.reset", "smallest")
            .kafka("max.partition.fetch.bytes", 5_000_000)
            .withAgent()
            .rollcall("fetch", "raise")
            .startAndAwaitVerdict(1);

    assertThat(job.largestRecord()).isEqualTo(TWO_MB);
    job.awaitFinding("SETTING_IGNORED", "max.partition.fetch.bytes", "fetch.message.max.bytes");
  }

  @FullTier
  @Test
  void assignStreamOnAnOldClient() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = broker.createTopic("images", 1, HALF_RAISED);
    workspace.store(SPARK_2_1, broker).seed(images, 0);
    Job job = workspace.directStream(SPARK_2_1, broker).topics(images);

    assertWarnedInTime(job.withAgent(), images, "max.partition.fetch.bytes");
    assertBlocked(job, "RecordTooLargeException");
    assertRaiseReadsAll(job.withAgent(), images, FIFTY_MB);
  }

  @FullTier
  @Test
  void oldConsumerOnANewerBroker() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = broker.createTopic("images", 1, HALF_RAISED);
    Job job =
        workspace.job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker).assign(images, 0).heap("1g");

    assertWarnedInTime(job.withAgent(), images, "max.partition.fetch.bytes");
    assertBlocked(job, "RecordTooLargeException");
    assertRaiseReadsAll(job.withAgent(), images, FIFTY_MB);
  }

  /** Each run has its own group, which starts at offset 0. */
  private Job receiver(Broker broker, Topic topic, String run) {
    String group = workspace.group() + "-" + run;
    new ZooKeeperStore(broker.zooKeeper(), "/consumers/" + group + "/offsets").seed(topic, 0);
    return workspace
        .job(SPARK_1_6, Program.RECEIVER, broker)
        .topics(topic)
        .kafka("group.id", group);
  }

  /** The warning comes while the topic is still empty. Then the first large record arrives. */
  private static void assertWarnedInTime(Job guarded, Topic topic, String property) {
    RunningJob job = guarded.start();
    assertThat(job.awaitFinding("FETCH_TOO_SMALL", topic))
        .contains(property, "rollcall.fetch=raise");
    job.kill();
    topic.produceSized(1, TWO_MB);
  }

  private static void assertBlocked(Job alone, String error) {
    alone
        .startAsControl()
        .ifPresent(
            job -> {
              job.awaitLine(error);
              job.kill();
              assertThat(job.records()).isEmpty();
            });
  }

  private static void assertRaiseReadsAll(Job guarded, Topic topic, int largest) {
    RunningJob job = guarded.rollcall("fetch", "raise").start().awaitRecords(1);
    topic.produceSized(1, largest).produce(1);

    assertThat(job.awaitRecords(3).records()).isEqualTo(topic.records());
    assertThat(job.largestRecord()).isEqualTo(largest);
    job.awaitFinding("FETCH_RAISED");
    assertThat(job.codes()).doesNotContain("FETCH_TOO_SMALL");
  }
}
