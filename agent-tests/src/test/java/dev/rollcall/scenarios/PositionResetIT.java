package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FindingEvent;
import dev.rollcall.harness.FindingEvent.Range;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import java.util.List;

/** Retention overtakes a consumer that has stalled, and {@code auto.offset.reset} moves it. */
class PositionResetIT extends ConsumerScenario {
  @Cases(
      always = "DEFAULTS, latest",
      full = {"DEFAULTS, earliest", "NO_AGENT, earliest", "NO_AGENT, latest"})
  void whatTheResetPassedIsAccountedFor(Guard guard, String reset) {
    Topic orders = broker.createTopic("orders", 2);
    Job consumer =
        guarded(workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker), guard)
            .assign(orders, 0, 1)
            .kafka("auto.offset.reset", reset);
    RunningJob job = settled(consumer, guard, orders);
    flowUntilRead(job, orders, 0);

    job.freeze();
    // A fetch that is under way still gets the first of these writes.
    long logStart = orders.produce(1, 0).endOffset(0) + 15;
    orders.produce(EARLY, 0).deleteRecordsBefore(0, logStart);
    long logEnd = orders.endOffset(0);
    job.thaw();
    Traffic traffic = traffic(orders, 0);
    job.await(
        "a record after the reset",
        () -> offsetsRead(job).stream().anyMatch(offset -> offset >= logStart));
    traffic.close();
    readToTheEnd(job, orders, 0);

    List<Long> read = offsetsRead(job);
    long stalledAt = read.stream().filter(offset -> offset < logStart).reduce(0L, Math::max) + 1;
    long resumedAt = read.stream().filter(offset -> offset >= logStart).findFirst().orElseThrow();
    assertThat(stalledAt).isLessThan(logStart);
    assertThat(job.records())
        .endsWith(orders.recordsFrom(0, resumedAt).toArray(String[]::new))
        .doesNotHaveDuplicates();
    if (reset.equals("latest")) {
      assertThat(resumedAt).isGreaterThanOrEqualTo(logEnd);
    } else {
      assertThat(resumedAt).isEqualTo(logStart);
    }

    if (guard.hasAgent()) {
      assertAccounts(
          job, orders, new Range(0, stalledAt, logStart), new Range(0, logStart, resumedAt));
    }
  }

  private void assertAccounts(RunningJob job, Topic orders, Range deleted, Range passed) {
    FindingEvent expired = awaitFound(job, orders, "WARN", "RECORDS_EXPIRED");
    assertThat(expired.ranges(orders)).containsExactly(deleted);
    assertThat(expired.number("expired")).isEqualTo(deleted.until() - deleted.from());
    if (passed.from() == passed.until()) {
      assertThat(findings().codes(orders)).doesNotContain("RECORDS_SKIPPED");
      return;
    }
    FindingEvent skipped = awaitFound(job, orders, "ERROR", "RECORDS_SKIPPED");
    assertThat(skipped.ranges(orders)).containsExactly(passed);
    assertThat(skipped.number("skipped")).isEqualTo(passed.until() - passed.from());
    job.awaitIdle();
    assertThat(findings().standing()).contains("RECORDS_SKIPPED").doesNotContain("STREAM_OK");
  }

  private static List<Long> offsetsRead(RunningJob job) {
    return job.records().stream()
        .map(id -> Long.valueOf(id.substring(id.lastIndexOf('/') + 1)))
        .toList();
  }
}
