package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A 0-10 stream has a fixed list of partitions, and starts from every offset in its store. */
class UnlistedOffsetsIT extends ReplayScenario {
  private static final String SPARKS_REFUSAL = "No current assignment for partition";

  @Cases(
      always = "SPARK_2_4",
      full = {"SPARK_2_1", "SPARK_4_3"})
  void itRestartsFromTheOffsetsThatItStoredForAddedPartitions(Stack spark) {
    file().seed(orders, 0, 1);
    Job job = recorded(job(spark));
    runRecorded(job, orders, orders.growTo(4).produce(10).records());
    List<String> later = oneMore(orders);

    RunningJob next = job.start();

    assertReadsExactly(next, later);
    next.awaitFinding("PARTITIONS_ADDED", "partitions 2-3", "from those offsets");
    awaitRecorded(next, orders, orders.records());
    next.stop();
    assertNoError();
    assertAudit(0, orders, Map.of());
    assertThat(audit().json()).contains("Its own list lacks partitions 2-3");
  }

  @FullTier
  @Test
  void aShareUndoesTheWideningThoughTheRowsAreStillThere() {
    file().seed(orders.growTo(4).produce(10), 0, 1, 2, 3);

    RunningJob job = recorded(job(Stack.SPARK_2_4)).rollcall("share", orders + ":0-1").start();

    assertReadsExactly(job, orders.records(0, 1));
    job.awaitFinding("PARTITIONS_WITHHELD");
    assertThat(job.codes()).doesNotContain("PARTITIONS_ADDED");
  }

  @FullTier
  @Test
  void inReportModeItFailsAsItDoesAloneAndTheCauseIsNamed() {
    file().seed(orders.growTo(4).produce(10), 0, 1, 2, 3);
    Job job = job(Stack.SPARK_2_4);
    job.start().awaitLine(SPARKS_REFUSAL);

    RunningJob reporting = recorded(job).rollcall("mode", "report").start();

    reporting.awaitLine(SPARKS_REFUSAL);
    reporting.awaitFinding("PARTITIONS_UNREAD", "partitions 2-3", "Extend the job's list");
    assertThat(reporting.records()).isEmpty();
  }
}
