package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A stream's store is changed behind the ledger's back. Each topic of one job is one such case. */
class BoundariesIT extends LifeScenario {
  private final Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);

  /** In each topic only the added partitions have records to read in the first run. */
  @Test
  void theLedgerSkipsNothingThatTheStoreDoesNotConfirm() {
    Topic restored = grownTopic(broker, "restored");
    Topic zeroed = grownTopic(broker, "zeroed");
    OffsetStore before = storeAt25("before", restored, zeroed);
    runToTheEnd(job(before).arg("store", "merge").withAgent(), 100, restored, zeroed);
    OffsetStore after = storeAt25("after", restored, zeroed).seed(zeroed, 2, 3);

    RunningJob job = job(after).arg("store", "merge").withAgent().start();

    assertReadsExactly(job, all(restored.records(2, 3), zeroed.records(2, 3)));
    job.awaitFinding("RECORDS_REPEATED", restored, "0 to 24 in partition 2");
    Tier.onlyInFull(
        () ->
            assertReadsExactly(
                job(storeAt25("alone", restored, zeroed).seed(zeroed, 2, 3)).start(),
                zeroed.records(2, 3)));
  }

  @FullTier
  @Test
  void twoJobsWithOneNameThatRunInTurnEachReadEverything() {
    Topic orders = grownTopic(broker, "orders");
    Job billing = job(storeAt25("billing", orders)).withAgent();
    Job audit = job(storeAt25("audit", orders)).withAgent();
    runToTheEnd(billing, 50, orders);

    Outcome.of(runToTheEnd(audit, 50, orders), orders).read(2, 3);

    List<String> next = AuditScenario.oneMore(orders);
    RunningJob again = billing.run(next.size() + 50);
    assertThat(again.records()).containsAll(next);
    assertThat(again.codes()).doesNotContain("CHECK_FAILED");
  }

  @FullTier
  @Test
  void aJobThatHasRunElsewhereIsReportedUntilItsTopicIsNamed() {
    Topic orders = grownTopic(broker, "orders");
    Job job = job(new SqlStore(workspace.file("offsets")).seed(orders, 0, 1));
    runToTheEnd(job.withAgent(), 100, orders);
    orders.produce(5);
    assertThat(job.run(10).records()).hasSize(10);

    RunningJob back = job.withAgent().startAndAwaitVerdict(0);
    Outcome.of(back, orders).read(List.of(), List.of()).reported("-Drollcall.topics=" + orders);
    back.stop();

    assertReadsExactly(
        job.withAgent().rollcall("topics", orders).start(),
        all(orders.recordsFrom(2, 25), orders.recordsFrom(3, 25)));
  }

  private RunningJob runToTheEnd(Job job, int records, Topic... topics) {
    RunningJob run = job.start().awaitRecords(records).awaitIdle();
    Stream.of(topics).forEach(topic -> defaultLedger().awaitLine(topic, "added=2:25,25"));
    run.stop();
    Stream.of(topics).forEach(topic -> defaultLedger().awaitLine(topic, "ended=true"));
    return run;
  }

  private OffsetStore storeAt25(String name, Topic... topics) {
    OffsetStore store = new SqlStore(workspace.file(name));
    for (Topic topic : topics) {
      store.put(topic, 0, 25);
      store.put(topic, 1, 25);
    }
    return store;
  }

  private Job job(OffsetStore store) {
    return sqlStoreJob(Stack.SPARK_2_4, broker, store);
  }
}
