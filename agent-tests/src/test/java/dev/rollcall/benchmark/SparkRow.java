package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import java.util.ArrayList;
import java.util.List;

/** A Spark job's time to its first record, and then its speed, both from the same launches. */
final class SparkRow implements Row {
  @Override
  public List<Line> measure(Lab lab) {
    List<Line> launches = new ArrayList<>();
    List<Line> rates = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      // Batches come faster than they are read, so the job never waits for the clock.
      Job job =
          lab.spark(jdk, "rate", lab.backlog(), 2)
              .arg("batch", 50)
              .arg("millis", lab.sized(3_000))
              .conf("spark.streaming.kafka.maxRatePerPartition", 2_000_000);
      Contest contest =
          new Contest(
                  jdk,
                  Contest.rounds(lab.sized(11), lab.sized(1), lab.sized(1)),
                  agent -> lab.run(job, agent))
              .saying("STREAM_OK");
      launches.add(contest.time("Spark, launch to first batch", 1.10));
      rates.add(contest.rate("Records a second, Spark"));
    }
    launches.addAll(rates);
    return launches;
  }
}
