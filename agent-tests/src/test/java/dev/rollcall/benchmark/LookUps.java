package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Runs idle consumers under the agent, to see what one regular look-up asks of the broker. */
public record LookUps(Workspace workspace, RequestTap tap) {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final int ALIKE_WHEN_STEADY = 3;

  /** With one consumer for each topic. The topics have equally many partitions. */
  public List<String> requests(Stack client, Jdk jdk, Topic... topics) {
    Job job =
        workspace
            .job(client, Program.testJob("measured.ConsumerRuns"), tap.broker())
            .jdk(jdk)
            .kafka("bootstrap.servers", tap.address())
            .topics(topics)
            .arg("count", topics[0].partitions())
            .withAgent("discovery.interval=" + INTERVAL.toMillis() + "ms");
    try (RunningJob running = job.start()) {
      for (Topic topic : topics) {
        running.awaitFinding("STREAM_OK", topic);
      }
      tap.forget();
      AtomicReference<List<String>> steady = new AtomicReference<>();
      running.await("look-ups that repeat", () -> steady.updateAndGet(none -> repeated()) != null);
      return steady.get();
    }
  }

  /** A busy machine can split a look-up, but not in the same way time after time. */
  private List<String> repeated() {
    List<List<String>> bursts = tap.bursts(INTERVAL.dividedBy(2));
    List<List<String>> last =
        bursts.subList(Math.max(0, bursts.size() - ALIKE_WHEN_STEADY), bursts.size());
    return last.size() == ALIKE_WHEN_STEADY && Set.copyOf(last).size() == 1 ? last.get(0) : null;
  }
}
