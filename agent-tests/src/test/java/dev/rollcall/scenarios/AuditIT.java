package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The audit's ranges, against what the producer wrote and what the job printed. */
class AuditIT extends AuditScenario {
  @Test
  void everyRecordIsAccountedForAfterGrowthExpiryAFailedBatchAndAKill() {
    Topic orders = broker.createTopic("orders", 2).growTo(3).produce(5).produce(20, 2);
    orders.deleteRecordsBefore(2, 10);
    List<String> expired = orders.records(2).subList(0, 10);
    Job job = sqlStoreJob(SPARK_2_4, broker, workspace.store(SPARK_2_4, broker).seed(orders, 0, 1));
    RunningJob first = recorded(job).arg("failOn", orders + "/0/5").start();
    first.awaitRecords(without(orders.records(), expired));
    first.awaitRecords(orders.growTo(4).produce(5, 3).records(3));
    defaultLedger().awaitLine(orders, "added=2:25,5");
    List<String> skipped = oneMore(orders, 0);
    first.awaitLine("The output failed on");
    // The ledger stays before a failed batch, so the next run reads these again.
    first.awaitRecords(oneMore(orders));
    defaultLedger().awaitLine(orders, "processed=0:0-5,6-7 1:0-6 2:10-26 3:0-6");
    List<String> beforeTheKill = oneMore(orders, 1);
    first.awaitRecords(beforeTheKill).awaitIdle().kill();

    List<String> afterTheKill = oneMore(orders);
    RunningJob second = recorded(job).start().awaitRecords(afterTheKill);
    awaitRecorded(second, orders, afterTheKill);
    second.stop();

    AuditRun audit = audit();
    List<String> read = all(first.records(), second.records());
    List<String> once = without(orders.records(), all(expired, skipped));
    assertThat(read).hasSameElementsAs(once);
    assertThat(audit.status()).isEqualTo(1);
    assertThat(audit.records(orders, "expired")).isEqualTo(expired);
    assertThat(audit.records(orders, "skipped")).isEqualTo(skipped);
    assertThat(audit.records(orders, "unknown")).isSubsetOf(beforeTheKill);
    assertThat(all(audit.records(orders, "processed"), audit.records(orders, "unknown")))
        .containsExactlyInAnyOrderElementsOf(once);
    assertThat(audit.records(orders, "repeated"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(without(read, once));

    assertThat(audit.needsAgent()).isEqualTo("yes");
    oneMore(orders, 2, 3);
    Tier.onlyInFull(() -> runBare(job, oneMore(orders, 0, 1)));
  }

  @FullTier
  @Test
  void aConsumerNeedsTheAgentUntilItsListIsExtended() {
    Topic orders = grownTopic(broker, "orders");
    Job stale = consumer().assign(orders, 0, 1).rollcall("topics", orders);
    runRecorded(stale, orders, orders.records());
    assertNeedsAgent("yes", "list lacks partitions 2-3");
    List<String> missed = oneMore(orders, 2, 3);
    List<String> readUnseen = oneMore(orders, 0, 1);
    runBare(stale, readUnseen);

    Job mended = stale.assign(orders, 2, 3);
    runRecorded(mended, orders, missed);
    AuditRun audit = audit();

    assertThat(audit.needsAgent()).as(audit.json()).isEqualTo("no");
    // A run without the agent looks the same as a reset.
    assertThat(audit.status()).isOne();
    assertThat(audit.records(orders, "skipped")).isEqualTo(readUnseen);
    assertThat(audit.records(orders, "processed")).isEqualTo(without(orders.records(), readUnseen));
    runBare(mended, oneMore(orders));
  }

  @FullTier
  @Test
  void inReportModeTheFindingsAloneCarryTheAccount() {
    Topic orders = grownTopic(broker, "orders").deleteRecordsBefore(2, 10);
    Job job =
        sqlStoreJob(SPARK_2_4, broker, workspace.store(SPARK_2_4, broker).seed(orders, 0, 1))
            .rollcall("mode", "report");
    RunningJob first = recorded(job).arg("failOn", orders + "/0/25").start().awaitRecords(50);
    List<String> skipped = oneMore(orders, 0);
    first.awaitLine("The output failed on");
    first.awaitRecords(oneMore(orders, 0)).awaitIdle();
    awaitRecorded(first, orders, orders.records(0, 1));
    first.kill();
    runRecorded(job, orders, oneMore(orders, 0, 1));

    AuditRun audit = audit();

    assertThat(audit.records(orders, "processed"))
        .isEqualTo(without(orders.records(0, 1), skipped));
    assertThat(audit.records(orders, "skipped")).isEqualTo(skipped);
    assertThat(audit.records(orders, "expired")).isEqualTo(orders.records(2).subList(0, 10));
    assertThat(audit.records(orders, "waiting"))
        .isEqualTo(all(orders.recordsFrom(2, 10), orders.records(3)));
    assertThat(audit.needsAgent()).isEqualTo("yes");
  }

  private Job consumer() {
    return workspace.job(CLIENT_2_8, Program.PLAIN_CONSUMER, broker);
  }
}
