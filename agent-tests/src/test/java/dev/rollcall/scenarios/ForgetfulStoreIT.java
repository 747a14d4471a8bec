package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeperStore;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's store cannot keep the row of an added partition. */
class ForgetfulStoreIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @FullTier
  @ParameterizedTest
  @ValueSource(strings = {"folder", "zookeeper"})
  void updateOnlyStoreRepeatsNothingOverThreeRestarts(String backEnd) {
    Topic orders = grownTopic(broker, "orders");
    OffsetStore store = workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);
    // The oldest ZooKeeper, which is what such jobs have at hand.
    LedgerPlace ledger =
        backEnd.equals("folder")
            ? new LedgerPlace.InFolder(workspace.file("ledger"))
            : new LedgerPlace.InZooKeeper(
                Brokers.shared(KAFKA_0_8).zooKeeper(), "/ledger-of-" + orders);
    Job job =
        sqlStoreJob(SPARK_2_4, broker, store).withAgent().rollcall("ledger", ledger.location());
    readAllAndStop(job, orders, ledger);

    for (int offset = 25; offset < 28; offset++) {
      orders.produce(1);
      RunningJob restarted = job.start();
      assertReadsExactly(restarted, recordsFrom(orders, offset));
      restarted.awaitFinding(
          "STORE_DROPS_PARTITION", orders, "2 at offset " + offset, "3 at offset " + offset);
      ledger.awaitLine(orders, "added=2:%1$d,%1$d".formatted(offset + 1));
      if (offset == 25) {
        restarted.kill();
      } else {
        restarted.stop();
      }
    }

    assertThat(store.offsets(orders)).isEqualTo(Map.of(0, 28L, 1, 28L));
  }

  @FullTier
  @Test
  void oldConnectorResumesFromTheLedgerToo() {
    Broker oldBroker = Brokers.shared(KAFKA_0_8);
    Topic orders = grownTopic(oldBroker, "orders");
    workspace.store(SPARK_1_6, oldBroker).seed(orders, 0, 1);
    Job job = workspace.directStream(SPARK_1_6, oldBroker).topics(orders).withAgent();
    readAllAndStop(job, orders, defaultLedger());
    // The sample keeps new rows, so its next start gets the store that an UPDATE would have left.
    OffsetStore forgetful = new ZooKeeperStore(oldBroker.zooKeeper(), "/offsets/of-" + orders);
    forgetful.put(orders, 0, 25);
    forgetful.put(orders, 1, 25);
    orders.produce(1);

    RunningJob restarted = job.offsets(forgetful).start();

    assertReadsExactly(restarted, recordsFrom(orders, 25));
    restarted.awaitFinding("STORE_DROPS_PARTITION", orders, "2 at offset 25", "3 at offset 25");
  }

  @FullTier
  @Test
  void batchWhoseOutputFailedIsReadAgain() {
    Topic orders = grownTopic(broker, "orders");
    Job job = jobOn(orders);
    RunningJob failing = job.arg("failOn", orders + "/2/25").start().awaitRecords(100);
    defaultLedger().awaitLine(orders, "added=2:25,25");
    orders.produce(1, 2);
    failing.awaitLine("The output failed on");
    orders.produce(1, 2);
    failing.awaitRecords(orders.recordsFrom(2, 26)).awaitIdle().stop();
    assertThat(failing.records()).doesNotContain(orders + "/2/25");

    assertReadsExactly(job.start(), orders.recordsFrom(2, 25));
  }

  @FullTier
  @Test
  void throwingStoreRunsAgainByItsThirdStart() {
    Topic orders = grownTopic(broker, "orders");
    Job job = jobOn(orders).arg("store", "strict");
    assertDiesOnTheNewRow(job.start());
    assertDiesOnTheNewRow(job.start());

    RunningJob third = job.start();
    assertReadsExactly(third, orders.records(0, 1));
    third.awaitFinding("PARTITIONS_UNREAD", orders, "last 2 starts", "rollcall.topics=" + orders);
    third.stop();

    assertDiesOnTheNewRow(job.rollcall("topics", orders).start());
  }

  @FullTier
  @Test
  void plainConsumerGoesOnFromItsCommitOrElseFromTheStart() {
    Topic orders = grownTopic(broker, "orders");
    Job job =
        watched(workspace.job(CLIENT_2_8, Program.PLAIN_CONSUMER, broker))
            .assign(orders, 0, 1)
            .rollcall("topics", orders)
            .rollcall("job", "billing");
    readAllAndStop(job, orders, defaultLedger());
    orders.produce(1);

    RunningJob committed = job.start();
    assertReadsExactly(committed, recordsFrom(orders, 25));
    committed.awaitFinding("STORE_DROPS_PARTITION", orders, "partitions 2-3");
    committed.stop();

    assertReadsExactly(job.kafka("group.id", "no-commits-" + orders).start(), orders.records());
  }

  private static void readAllAndStop(Job job, Topic orders, LedgerPlace ledger) {
    RunningJob first = job.start().awaitRecords(100).awaitIdle();
    ledger.awaitLine(orders, "added=2:25,25");
    first.stop();
  }

  private Job jobOn(Topic orders) {
    OffsetStore store = workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);
    return sqlStoreJob(SPARK_2_4, broker, store).withAgent();
  }

  private static List<String> recordsFrom(Topic topic, long offset) {
    return IntStream.range(0, topic.partitions())
        .boxed()
        .flatMap(partition -> topic.recordsFrom(partition, offset).stream())
        .toList();
  }

  private static void assertDiesOnTheNewRow(RunningJob job) {
    assertThat(job.awaitExit()).isNotZero();
    assertThat(job.output()).contains("No row for");
  }
}
