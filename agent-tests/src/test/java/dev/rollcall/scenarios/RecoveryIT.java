package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static dev.rollcall.harness.Stack.CLIENT_4_4;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import dev.rollcall.harness.ZooKeeper;
import dev.rollcall.harness.ZooKeeperStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job is killed, and comes back from its checkpoint or its commits. */
class RecoveryIT extends LifeScenario {
  @Cases(
      always = "SPARK_1_6, KAFKA_0_8",
      full = {"SPARK_2_4, KAFKA_2_8", "SPARK_3_5, KAFKA_2_8", "SPARK_4_3, KAFKA_4_4"})
  void directStreamMissesNothingAndThenNeedsNoAgent(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 2);
    workspace.store(spark, broker).seed(orders, 0, 1);
    // With no topics argument the job cannot set itself up, so it runs only if it recovers.
    // Recovery redoes each batch that fell into the downtime, so longer batches make it shorter.
    Job recovering = workspace.directStream(spark, broker).checkpointed().arg("batch", 1000);

    List<String> read = killBetweenGrowths(recovering.topics(orders), recovering, orders);

    orders.produce(1);
    RunningJob alone = recovering.start();
    List<String> unread = new ArrayList<>(orders.records());
    unread.removeAll(new HashSet<>(read));
    assertThat(alone.awaitRecords(unread).records()).containsAll(unread);
    assertThat(alone.findings()).isEmpty();
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_1_6, KAFKA_0_8", "SPARK_3_5, KAFKA_2_8"})
  void aCheckpointFromBeforeTheAgentIsRepairedWithNoRepeat(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = grownTopic(broker, "orders");
    workspace.store(spark, broker).seed(orders, 0, 1);
    Job recovering = workspace.directStream(spark, broker).checkpointed();
    Outcome.of(recovering.topics(orders).run(50), orders).read(0, 1);

    assertReadsExactly(recovering.withAgent().start(), orders.records(2, 3));
  }

  /** Only a batch that is run again looks for its partitions in the stream's first offsets. */
  @FullTier
  @Test
  void aWidenedBatchThatWasPendingAtTheKillRecoversWithoutTheAgent() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = grownTopic(broker, "orders");
    ZooKeeper zooKeeper = workspace.privateZooKeeper(KAFKA_0_8);
    OffsetStore store = new ZooKeeperStore(zooKeeper, "/offsets").seed(orders, 0, 1);
    Job recovering = workspace.directStream(SPARK_1_6, broker).offsets(store).checkpointed();
    RunningJob guarded = recovering.topics(orders).withAgent().start();
    assertReadsExactly(guarded, orders.records());

    // No batch can save its offsets now, so later checkpoints hold these records as pending.
    zooKeeper.freeze();
    List<String> pending = AuditScenario.oneMore(orders);
    Set<String> earlier = checkpoints();
    guarded.await(
        "three more checkpoints",
        () -> checkpoints().stream().filter(name -> !earlier.contains(name)).count() >= 3);
    guarded.kill();
    zooKeeper.thaw();

    assertThat(recovering.run(pending.size()).records()).hasSameElementsAs(pending);
  }

  @FullTier
  @Test
  void plainConsumerMissesNothing() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2);
    Job job =
        workspace
            .job(CLIENT_4_4, Program.PLAIN_CONSUMER, broker)
            .assign(orders, 0, 1)
            .rollcall("topics", orders);

    List<String> read = killBetweenGrowths(job, job, orders);

    assertThat(new HashSet<>(read)).isEqualTo(new HashSet<>(orders.records()));
  }

  @FullTier
  @Test
  void fetchSizeIsCheckedAndRaisedAfterRecovery() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic images = broker.createTopic("images", 1, Map.of("max.message.bytes", "5000000"));
    workspace.store(SPARK_1_6, broker).seed(images.produce(1), 0);
    Job recovering =
        workspace
            .directStream(SPARK_1_6, broker)
            .checkpointed()
            .rollcall("zookeeper", broker.zooKeeper().address());
    recovering.topics(images).run(1);

    RunningJob warned = recovering.withAgent().start();
    warned.awaitFinding("FETCH_TOO_SMALL", images, "5,000,000");
    warned.awaitIdle().kill();

    images.produceSized(1, 2_000_000).produce(1);
    RunningJob raised = recovering.withAgent().rollcall("fetch", "raise").start();
    raised.awaitRecords(images.recordsFrom(0, 1)).awaitFinding("FETCH_RAISED", "5,000,000");
    assertThat(raised.largestRecord()).isEqualTo(2_000_000);
  }

  private Set<String> checkpoints() {
    return Set.of(
        workspace
            .file("checkpoint")
            .toFile()
            .list((folder, name) -> name.matches("checkpoint-\\d+")));
  }

  /** Grows the topic under the job, while it is dead, and under its next run. */
  private List<String> killBetweenGrowths(Job first, Job again, Topic orders) {
    RunningJob before = watched(first).start().awaitBatches(1);
    Traffic traffic = traffic(orders);
    awaitRecordFrom(before, orders, 0, 1);
    orders.growTo(3);
    awaitRecordFrom(before, orders, 2);
    before.awaitBatches(1).kill();
    traffic.close();

    orders.growTo(4).produce(5);
    RunningJob after = watched(again).start();
    awaitRecordFrom(after, orders, 3);
    traffic = traffic(orders);
    orders.growTo(5);
    awaitRecordFrom(after, orders, 4);
    traffic.close();
    List<String> left = new ArrayList<>(orders.records());
    left.removeAll(new HashSet<>(before.records()));
    after.awaitRecords(left).awaitFinding("PARTITIONS_ADDED", orders);
    after.awaitIdle().kill();

    assertThat(after.records()).doesNotHaveDuplicates();
    return all(before.records(), after.records());
  }
}
