package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A job that lists half of a wide topic, with the agent, against one that lists it all, without.
 */
final class GrowthRow implements Row {
  @Override
  public List<Line> measure(Lab lab) {
    int old = lab.sized(1_000);
    Topic topic = lab.broker().createTopic("wide", old).growTo(2 * old).produce(10);
    String grown = Line.format("%,d to %,d partitions until all are read, ", old, 2 * old);
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      Job job = lab.consumer(jdk, "all", topic, old).rollcall("topics", topic);
      lines.add(contest(lab, jdk, job, topic, lab.sized(5)).time(grown + "plain consumer", 1.6));
    }
    for (Jdk jdk : Lab.JDKS) {
      // Each task opens a consumer, and closing one waits for the fetch that is out.
      Job job =
          lab.spark(jdk, "all", topic, old)
              .kafka("fetch.max.wait.ms", 0)
              .kafka("retry.backoff.ms", 1)
              .kafka("auto.include.jmx.reporter", false);
      lines.add(contest(lab, jdk, job, topic, lab.sized(3)).time(grown + "Spark", 1.6));
    }
    return lines;
  }

  private static Contest contest(Lab lab, Jdk jdk, Job stale, Topic topic, int rounds) {
    Job complete = stale.arg("count", topic.partitions());
    return new Contest(
            jdk,
            Map.of(Agent.NONE, rounds, Agent.ROLLCALL, rounds),
            agent -> lab.run(agent == Agent.NONE ? complete : stale, agent))
        .saying("PARTITIONS_ADDED");
  }
}
