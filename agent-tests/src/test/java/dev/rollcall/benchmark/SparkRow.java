package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Stack;
import java.util.ArrayList;
import java.util.List;

/**
 * A Spark job's time to its first record, and then its cost per record, both from the same
 * launches.
 */
final class SparkRow implements Row {
  private static final int BROKERS_DEFAULT_LIMIT = 1_048_588;

  private final List<Line> launches = new ArrayList<>();
  private final List<Line> costs = new ArrayList<>();

  @Override
  public List<Line> measure(Lab lab) {
    for (Jdk jdk : Lab.JDKS) {
      measure(lab, "Spark 0-10", jdk, lab.spark(jdk, "rate", lab.backlog(), 2));
    }
    measure(
        lab,
        "Spark 0-8",
        Jdk.JAVA_8,
        lab.reading(Stack.SPARK_2_4_KAFKA_0_8, "OldStream", lab.backlog(), 2)
            .kafka("fetch.message.max.bytes", BROKERS_DEFAULT_LIMIT));
    launches.addAll(costs);
    return launches;
  }

  private void measure(Lab lab, String name, Jdk jdk, Job stream) {
    // Batches come faster than they are read, so the job never waits for the clock.
    Job job =
        stream
            .arg("batch", 50)
            .arg("millis", lab.sized(3_000))
            .conf("spark.streaming.kafka.maxRatePerPartition", 2_000_000);
    Contest contest =
        new Contest(
                jdk,
                Contest.rounds(lab.sized(11), lab.forAPeer(1), lab.forAPeer(1)),
                agent -> lab.run(job, agent))
            .saying("STREAM_OK");
    launches.add(contest.time(name + ", launch to first batch", 1.05));
    costs.add(contest.cpuPerRecord("CPU time per record, " + name));
  }
}
