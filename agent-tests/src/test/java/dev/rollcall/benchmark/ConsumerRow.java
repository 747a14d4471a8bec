package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import java.util.ArrayList;
import java.util.List;

/** A plain consumer's speed, when it does nothing with its records. */
final class ConsumerRow implements Row {
  @Override
  public List<Line> measure(Lab lab) {
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      Job job = lab.consumer(jdk, "rate", lab.backlog(), 2).arg("millis", lab.sized(2_000));
      lines.add(
          new Contest(
                  jdk,
                  Contest.rounds(lab.sized(11), lab.sized(1), lab.sized(1)),
                  agent -> lab.run(job, agent))
              .saying("STREAM_OK")
              .rate("Records a second, plain consumer"));
    }
    return lines;
  }
}
