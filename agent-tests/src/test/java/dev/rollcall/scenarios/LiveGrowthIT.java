package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import dev.rollcall.harness.ZooKeeperStore;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A topic grows twice under a running job, while a producer writes to it. */
class LiveGrowthIT extends LifeScenario {
  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_1_6, KAFKA_0_8", "SPARK_2_4, KAFKA_2_8", "SPARK_4_3, KAFKA_4_4"})
  void directStream(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 2);
    OffsetStore store = workspace.store(spark, broker).seed(orders, 0, 1);
    RunningJob job = watched(workspace.directStream(spark, broker).topics(orders)).start();

    growTwiceUnder(job, orders);

    job.stop();
    assertThat(store.offsets(orders)).hasSize(5).containsEntry(4, orders.endOffset(4));
  }

  @FullTier
  @Test
  void directStreamThatTakesOnlyTopicNames() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 2).produce(1);
    Job job = workspace.directStream(SPARK_1_6, broker).topics(orders);
    OffsetStore otherStore = new ZooKeeperStore(broker.zooKeeper(), "/offsets/of-" + orders);
    RunningJob alone = job.offsets(otherStore).start().awaitRecords(2);

    growTwiceUnder(watched(job).start(), orders);

    assertReadsExactly(alone, orders.records(0, 1));
  }

  @ParameterizedTest
  @CsvSource({"CLIENT_0_9, KAFKA_0_10", "CLIENT_4_4, KAFKA_4_4"})
  void plainConsumerWhoseTopicIsNamed(Stack client, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 2);
    Job job = workspace.job(client, Program.PLAIN_CONSUMER, broker).assign(orders, 0, 1);
    Optional<RunningJob> alone = job.kafka("group.id", "alone-" + orders).startAsControl();

    growTwiceUnder(watched(job).rollcall("topics", orders).start(), orders);
    alone.ifPresent(control -> assertReadsExactly(control, orders.records(0, 1)));
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"CLIENT_2_8", "SPARK_2_4"})
  void reportModeNamesEachGrowthAndChangesNothing(Stack stack) {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2).produce(5);
    Program program = stack.isSpark() ? Program.testJob("NewConnectorJob") : Program.PLAIN_CONSUMER;
    Job reporting =
        workspace.job(stack, program, broker).rollcall("mode", "report").rollcall("topics", orders);
    RunningJob job = watched(reporting.assign(orders, 0, 1)).start();
    job.awaitFinding("STREAM_OK", orders);

    orders.growTo(3).produce(5);
    job.awaitFinding("PARTITIONS_UNREAD", "has 3 partitions", "partition 2", "mode=repair");
    orders.growTo(5).produce(5);
    job.awaitFinding("PARTITIONS_UNREAD", "has 5 partitions");

    assertReadsExactly(job, orders.records(0, 1));
    job.stop();
    assertThat(defaultLedger().root()).doesNotExist();
  }

  private void growTwiceUnder(RunningJob job, Topic orders) {
    job.awaitBatches(1);
    Traffic traffic = traffic(orders);
    awaitRecordFrom(job, orders, 0, 1);
    orders.growTo(3);
    awaitRecordFrom(job, orders, 2);
    orders.growTo(5);
    awaitRecordFrom(job, orders, 3, 4);
    traffic.close();

    assertReadsExactly(job, orders.records());
    job.await("a finding for each growth", () -> job.findings("PARTITIONS_ADDED").size() >= 2);
    assertThat(job.codes()).doesNotContain("OFFSET_OUT_OF_RANGE", "RECORDS_EXPIRED");
  }
}
