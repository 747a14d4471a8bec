package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Heap and metaspace after full collections. Nothing here is timed, so the JVMs run side by side.
 * The run without the agent ends after the warm-up, so all later growth counts as the agent's.
 */
final class MemoryRow implements Row {
  @Override
  public List<Line> measure(Lab lab) {
    List<Supplier<Line>> pending = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      // Spark's own record of past batches must be full by the end of the warm-up.
      Job job =
          lab.spark(jdk, "many", lab.small(), 2).conf("spark.streaming.ui.retainedBatches", 10);
      pending.add(start(lab, jdk, job, "batches", "CAUGHT_UP"));
    }
    for (Jdk jdk : Lab.JDKS) {
      // Eight at a time, and without a group, pauses or MBeans, to save minutes.
      Job job =
          lab.consumer(jdk, "many", lab.small(), 4)
              .kafka("group.id", null)
              .kafka("fetch.max.wait.ms", 0)
              .kafka("retry.backoff.ms", 1)
              .kafka("auto.include.jmx.reporter", false)
              .jvmOption("-Djava.util.concurrent.ForkJoinPool.common.parallelism=7");
      pending.add(start(lab, jdk, job, "consumers", "STREAM_OK"));
    }
    return pending.stream().map(Supplier::get).toList();
  }

  private static Supplier<Line> start(Lab lab, Jdk jdk, Job job, String what, String finding) {
    int times = lab.sized(10_000);
    int warm = lab.sized(1_000);
    // Otherwise a full collection may leave dead objects in place.
    Job warming =
        job.jvmOption("-XX:MarkSweepAlwaysCompactCount=1").arg("warm", warm).arg("times", warm);
    Job whole =
        Agent.ROLLCALL.attachTo(
            warming.arg("times", times).rollcall("timeout", "1m"), lab.workspace);
    Run plain = new Run(lab.workspace, "memory", warming.command());
    Run guarded = new Run(lab.workspace, "memory", whole.command());
    return () -> {
      double base = plain.finish().figure("warm") / 1e6;
      double first = guarded.finish().saying(finding).figure("warm") / 1e6 - base;
      double last = guarded.figure("end") / 1e6 - base;
      return new Line(
          Line.format("Heap and metaspace kept, %,d %s", times, what),
          jdk,
          Line.format("%.1f MB after %,d; %.1f MB at the end", first, warm, last),
          Line.format("no agent %.1f MB", base),
          "under 25 MB; grows under 1 MB",
          last < 25 && last - first < 1);
    };
  }
}
