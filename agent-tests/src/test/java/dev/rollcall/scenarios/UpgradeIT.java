package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A job with an UPDATE-only store has run under an earlier release, and starts under this one. */
class UpgradeIT extends LifeScenario {
  private static final int READ_BEFORE = 25;
  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Topic orders = grownTopic(broker, "orders").produce(1);

  @FullTier
  @Test
  void repeatsNothingWithTheLedgerInAFolder() throws IOException {
    ReleasedLedger.layDown(defaultLedger(), broker, orders);

    assertGoesOnFrom(defaultLedger());
  }

  @Test
  void repeatsNothingWithTheLedgerInZooKeeper() throws IOException {
    var ledger = new LedgerPlace.InZooKeeper(broker.zooKeeper(), "/ledger-of-" + orders);
    ReleasedLedger.layDown(ledger, broker, orders);

    assertGoesOnFrom(ledger);
  }

  @FullTier
  @Test
  void missesRecordsWithoutTheAgentAndRepeatsThemWithoutTheLedger() {
    Job job = job();
    Outcome.of(job.run(2), orders).read(unread(0), unread(1));

    assertReadsExactly(job.withAgent().start(), orders.records(2, 3));
  }

  private void assertGoesOnFrom(LedgerPlace ledger) {
    RunningJob job = job().withAgent().rollcall("ledger", ledger.location()).start();

    assertReadsExactly(job, unread(0, 1, 2, 3));
    job.awaitFinding("STORE_DROPS_PARTITION", orders, "2 at offset 25", "3 at offset 25");
    ledger.awaitLine(orders, "added=2:26,26");
    assertThat(job.codes()).doesNotContain("CHECK_FAILED");
  }

  private Job job() {
    OffsetStore store = workspace.store(SPARK_2_4, broker);
    store.put(orders, 0, READ_BEFORE);
    store.put(orders, 1, READ_BEFORE);
    return sqlStoreJob(SPARK_2_4, broker, store).rollcall("job", ReleasedLedger.JOB);
  }

  private List<String> unread(int... partitions) {
    return IntStream.of(partitions)
        .boxed()
        .flatMap(partition -> orders.recordsFrom(partition, READ_BEFORE).stream())
        .toList();
  }
}
