package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Stack;
import java.util.ArrayList;
import java.util.List;

/** A Spark job's time to its first record, and its cost per record. */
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
    Job paced = stream.conf("spark.streaming.kafka.maxRatePerPartition", 500_000);
    // A long batch interval would add its own wait to the first batch.
    Job first = paced.arg("batch", 50).arg("times", 0);
    launches.add(
        new Contest(
                jdk,
                Contest.rounds(lab.sized(11), lab.forAPeer(1), lab.forAPeer(1)),
                agent -> lab.run(first, agent))
            .saying("mode=repair")
            .time(name + ", launch to first batch", 1.25));
    Job steady = paced.arg("batch", 1_000).arg("times", 18);
    costs.add(
        new Contest(jdk, Contest.rounds(lab.sized(4), 0, 0), agent -> lab.run(steady, agent))
            .saying("STREAM_OK")
            .cpuPerRecord("CPU time per record, " + name));
  }
}
