package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.rollcall.benchmark.LookUpLoop;
import dev.rollcall.benchmark.RequestTap;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import org.junit.jupiter.api.Test;

/** A consumer that keeps changing its assignment to look records up is no reader. */
@FullTier
class LookUpLoopIT extends Scenario {
  private static final int TURNS = 1_000;

  /** The agent needs the first few turns to tell such a consumer from a reader. */
  private static final int MOST_FINDINGS = 10;

  private static final int MOST_REQUESTS = 100;

  @Test
  void givesNoFloodOfFindingsOrRequests() {
    RequestTap tap = new RequestTap(workspace);
    LookUpLoop loop = new LookUpLoop(tap.broker(), TURNS);
    Job job =
        loop.configure(
                workspace.job(Stack.CLIENT_3_9, Program.testJob("LookUpLoopJob"), tap.broker()))
            .kafka("bootstrap.servers", tap.address());

    findsEachRecord(job, loop);
    RunningJob guarded = findsEachRecord(job.withAgent(), loop);

    assertThat(guarded.output()).contains("mode=repair");
    assertSoftly(
        softly -> {
          softly
              .assertThat(guarded.findings().size())
              .as("findings")
              .isLessThanOrEqualTo(MOST_FINDINGS);
          softly
              .assertThat(tap.requests().size())
              .as("requests")
              .isLessThanOrEqualTo(MOST_REQUESTS);
        });
  }

  private static RunningJob findsEachRecord(Job job, LookUpLoop loop) {
    RunningJob running = job.start();
    assertThat(running.awaitExit()).isZero();
    assertThat(running.records()).isEqualTo(loop.records());
    return running;
  }
}
