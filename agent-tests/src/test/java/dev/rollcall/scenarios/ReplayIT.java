package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Records that a job has passed come back through its own code, once. */
class ReplayIT extends ReplayScenario {
  @Cases(
      always = "CLIENT_4_4",
      full = {"SPARK_1_6", "SPARK_2_4", "SPARK_4_3", "CLIENT_0_9", "CLIENT_0_10"})
  void aNamedRangeIsReadOnceThoughTheSettingStays(Stack stack) {
    readThirty(job(stack));
    Job replaying =
        recorded(job(stack)).rollcall("replay", named(5, 16)).rollcall("catchup.rate", 8);

    RunningJob job = replaying.start();
    job.awaitFinding("REPLAYED", "12 offsets", "5 to 16 in partition 0");

    assertThat(job.batches()).as("paced").allMatch(size -> size <= 8);
    assertGoesOnLive(job, range(orders, 0, 5, 17));
    job.stop();
    RunningJob next = replaying.start();
    next.awaitFinding("REPLAYED", "Nothing");
    assertGoesOnLive(next, List.of());
    awaitRecorded(next, orders, orders.records());
    next.stop();
    assertNoError();
    assertAudit(0, orders, Map.of("repeated", range(orders, 0, 5, 17)));
  }

  @FullTier
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({"ALONE, SPARK_2_4", "GUARDED, SPARK_1_6", "GUARDED, SPARK_2_4", "GUARDED, SPARK_4_3"})
  void aFailedBatchComesBack(Run run, Stack spark) {
    file().seed(orders, 0, 1);
    List<String> failed = orders.produce(20).records();
    RunningJob job = as(run, job(spark)).arg("failOn", record(5)).start();
    job.awaitLine("The output failed");
    List<String> later = oneMore(orders);
    assertReadsExactly(job, later);
    if (run == Run.ALONE) {
      return;
    }
    job.awaitFinding("RECORDS_SKIPPED", "-Drollcall.replay=" + named(0, 19));

    String said =
        Rollcall.run(
            workspace, 0, "attach", job.pid(), "replay=skipped", "catchup.rate=10", "--wait=120");

    assertThat(said)
        .containsSubsequence("REPLAYING", "REPLAYING", "REPLAYED")
        .doesNotContain("RECORDS_SKIPPED");
    assertGoesOnLive(job, all(later, failed));
    job.stop();
    assertThat(new FindingEvents(findings()).standing())
        .doesNotContain("RECORDS_SKIPPED", "REPLAYING");
    assertAudit(0, orders, Map.of());
  }

  /** Nothing shows that a consumer has dropped a result, so the operator names it. */
  @FullTier
  @ParameterizedTest(name = "{0}")
  @EnumSource
  void aResultThatAConsumerDroppedComesBack(Run run) {
    file().seed(orders, 0, 1);
    List<String> dropped = orders.produce(20, 0).records();
    RunningJob job = as(run, job(Stack.CLIENT_3_9)).arg("failOn", record(5)).start();
    job.awaitLine("The output failed");
    List<String> later = oneMore(orders);
    assertReadsExactly(job, later);

    if (run == Run.GUARDED) {
      awaitRecorded(job, orders, later);
      Rollcall.run(workspace, 0, "attach", job.pid(), "replay=" + named(0, 19), "--wait=120");
      assertGoesOnLive(job, all(later, dropped));
    }
  }

  @FullTier
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "ALONE, SPARK_2_4",
    "GUARDED, SPARK_1_6",
    "GUARDED, SPARK_2_4",
    "GUARDED, SPARK_4_3",
    "GUARDED, CLIENT_3_9"
  })
  void whatAResetToLatestPassedComesBack(Run run, Stack stack) {
    Job job =
        as(run, job(stack))
            .arg("commits", null)
            .kafka("auto.offset.reset", stack.hasOldConnector() ? "largest" : "latest");
    file().seed(orders, 0, 1);
    runThrough(Run.ALONE, job, orders.produce(30).records(), "");
    List<String> before = orders.records();
    List<String> passed = without(orders.produce(10).records(), before);
    file().lose();
    Job reset = job.kafka("group.id", workspace.group() + "-lost");

    RunningJob running = reset.rollcall("replay", "skipped").start().awaitIdle();
    if (run == Run.ALONE) {
      assertReadsExactly(running, oneMore(orders));
      return;
    }
    String finding = running.awaitFinding("RECORDS_SKIPPED", "20 offsets");
    assertThat(running.awaitIdle().records()).as("a gap between two runs must be named").isEmpty();
    String setting = finding.replaceAll(".*(-Drollcall.replay=\\S+)\\. .*", "$1");
    Rollcall.run(workspace, 0, "attach", running.pid(), setting, "--wait=120");

    assertReadsExactly(running, all(passed, oneMore(orders)));
    assertThat(file().offsets(orders)).isEqualTo(Map.of(0, 41L, 1, 41L));
    awaitRecorded(running, orders, orders.records());
    running.stop();
    assertAudit(0, orders, Map.of());
  }

  @FullTier
  @Test
  void aConsumerThatIsResetFromAnExpiredOffsetGetsTheRestBack() {
    Job job = job(Stack.CLIENT_3_9).kafka("auto.offset.reset", "latest");
    readThirty(job);
    orders.produce(20, 0).deleteRecordsBefore(0, 40);

    RunningJob running = recorded(job).rollcall("replay", "skipped").start();

    running.awaitFinding("REPLAYED", "40 to 49 in partition 0");
    running.awaitFinding("RECORDS_EXPIRED", "10 offsets");
    assertGoesOnLive(running, range(orders, 0, 40, 50));
  }

  @FullTier
  @Test
  void aSubscribingStreamReplaysATimeInAllPartitions() {
    Job job = program(Stack.SPARK_2_4).topics(orders);
    readThirty(job);
    Instant from = Instant.now();
    List<String> before = orders.records();
    List<String> between = without(orders.produce(5).records(), before);
    Instant until = Instant.now();
    runRecorded(job, orders, without(orders.produce(5).records(), before));

    RunningJob running =
        recorded(job).rollcall("replay", orders + "@" + from + ".." + until).start();

    running.awaitFinding("REPLAYED", "10 offsets");
    assertGoesOnLive(running, between);
  }

  @FullTier
  @Test
  void theRestOfAnExpiredRangeIsRead() {
    orders.produce(30).deleteRecordsBefore(0, 10);
    file().put(orders, 0, 30);
    file().put(orders, 1, 30);

    RunningJob job = recorded(job(Stack.CLIENT_3_9)).rollcall("replay", named(5, 14)).start();

    job.awaitFinding("RECORDS_EXPIRED", "5 to 9 in partition 0");
    job.awaitFinding("REPLAYED", "10 to 14 in partition 0");
    assertGoesOnLive(job, range(orders, 0, 10, 15));
    awaitRecorded(job, orders, orders.records());
    job.stop();
    assertThat(audit().status()).as("what lies before its first start is no gap").isZero();
  }

  @FullTier
  @Test
  void anAcceptedGapIsNoLoss() {
    Job job = job(Stack.CLIENT_3_9);
    readThirty(job);
    file().put(orders.produce(10, 0), 0, 40);
    RunningJob running = recorded(job).start();
    running.awaitFinding("RECORDS_SKIPPED", "-Drollcall.accept=" + named(30, 39));

    Rollcall.run(workspace, 0, "attach", running.pid(), "accept=" + named(30, 39));

    assertGoesOnLive(running, List.of());
    awaitRecorded(running, orders, orders.records());
    running.stop();
    assertThat(audit())
        .satisfies(
            audit -> assertThat(audit.status()).isZero(),
            audit ->
                assertThat(audit.records(orders, "accepted")).isEqualTo(range(orders, 0, 30, 40)));
    assertThat(runRecorded(job, orders, oneMore(orders)).codes()).doesNotContain("RECORDS_SKIPPED");
  }
}
