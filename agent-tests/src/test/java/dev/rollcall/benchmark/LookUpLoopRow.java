package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A consumer that changes its assignment before every poll. */
final class LookUpLoopRow implements Row {
  private static final int TURNS = 1_000;
  private static final double MOST_TIMES = 1.1;

  @Override
  public List<Line> measure(Lab lab) {
    int rounds = lab.sized(5);
    LookUpLoop loop = new LookUpLoop(lab.broker(), TURNS);
    String measure = Line.format("%,d look-ups by assign, seek and poll", TURNS);
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      Job job = loop.configure(lab.consumer(jdk, "lookups"));
      Contest contest =
          new Contest(
                  jdk,
                  Map.of(Agent.NONE, rounds, Agent.ROLLCALL, rounds),
                  agent -> lab.run(job, agent))
              .saying("mode=repair");
      lines.add(contest.time(measure, run -> run.figure("warm") / 1e3, MOST_TIMES));
      lines.add(
          contest.time(measure + ", from the first", run -> run.figure("cold") / 1e3, MOST_TIMES));
    }
    return lines;
  }
}
