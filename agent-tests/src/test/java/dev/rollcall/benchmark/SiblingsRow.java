package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;

/** What the core's thread costs a JVM that has one consumer for each of a topic's partitions. */
final class SiblingsRow implements Row {
  private static final int FEW = 100;
  private static final int MANY = 400;
  private static final double MOST_TIMES = 5;

  @Override
  public List<Line> measure(Lab lab) {
    Topic narrow = lab.broker().createTopic("siblings", FEW).produce(1);
    Topic wide = lab.broker().createTopic("siblings", MANY).produce(1);
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      List<Double> few = new ArrayList<>();
      List<Double> many = new ArrayList<>();
      for (int round = 0; round < lab.sized(3); round++) {
        few.add(coreSeconds(lab, jdk, narrow));
        many.add(coreSeconds(lab, jdk, wide));
      }
      double times = new Samples(many).median() / new Samples(few).median();
      lines.add(
          new Line(
              Line.format("CPU time of the core, %d sibling consumers", MANY),
              jdk,
              new Samples(many).show(2, " s") + Line.format(", %.1f×", times),
              FEW + " consumers: " + new Samples(few).show(2, " s"),
              Line.format("at most %.0f×", MOST_TIMES),
              times <= MOST_TIMES));
    }
    return lines;
  }

  private static double coreSeconds(Lab lab, Jdk jdk, Topic topic) {
    Job job =
        lab.consumer(jdk, "siblings", topic, topic.partitions())
            .heap("1g")
            .kafka("fetch.max.wait.ms", 50);
    return lab.run(job, Agent.ROLLCALL).saying("STREAM_OK").figure("core") / 1e9;
  }
}
