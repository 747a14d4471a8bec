package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Stack;
import java.util.ArrayList;
import java.util.List;

/** A plain consumer's cost per record, when it does nothing with its records. */
final class ConsumerRow implements Row {
  @Override
  public List<Line> measure(Lab lab) {
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      Job job =
          lab.reading(Stack.CLIENT_3_9, "PairedConsumers", lab.backlog(), 2)
              .jdk(jdk)
              .heap("512m")
              .arg("times", lab.sized(15));
      Samples ratios =
          lab.run(job, Agent.ROLLCALL).saying("STREAM_OK").all("Measured ratio (\\S+)").over(1e6);
      lines.add(
          new Line(
              "CPU time per record, plain consumer",
              jdk,
              ratios.show(3, "×"),
              "",
              "at most 1.01×",
              ratios.median() <= 1.01));
    }
    return lines;
  }
}
