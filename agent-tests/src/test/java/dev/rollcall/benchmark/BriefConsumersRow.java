package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import java.util.ArrayList;
import java.util.List;

/** A job that opens a consumer for one poll, again and again: repair mode against report mode. */
final class BriefConsumersRow implements Row {
  private static final double MOST_TIMES = 2;

  @Override
  public List<Line> measure(Lab lab) {
    String folder = lab.workspace.file("brief-ledger").toString();
    String nodes = "zk://" + lab.broker().zooKeeper().address() + "/brief-ledger";
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      // The client's close waits for the fetch that is under way, which would hide the agent.
      Job job =
          lab.consumer(jdk, "brief", lab.small(), 4)
              .arg("times", lab.sized(100))
              .kafka("fetch.max.wait.ms", 0);
      Samples plain = lives(lab, job);
      Job watched = job.jvmOption("-javaagent:" + Agent.ROLLCALL.jar());
      for (String place : List.of(folder, nodes)) {
        Job withLedger = watched.rollcall("ledger", place);
        Samples report = lives(lab, withLedger.rollcall("mode", "report"));
        Samples repair = lives(lab, withLedger);
        double times = repair.median() / report.median();
        lines.add(
            new Line(
                "A consumer for one poll, ledger in "
                    + (place.equals(folder) ? "a folder" : "ZooKeeper"),
                jdk,
                repair.show(0, " ms") + Line.format(", %.2f×", times),
                "no agent " + plain.show(0, " ms") + "; report mode " + report.show(0, " ms"),
                Line.format("at most %.0f× report mode's", MOST_TIMES),
                times <= MOST_TIMES));
      }
    }
    return lines;
  }

  /** The job brings its own agent, if any. */
  private static Samples lives(Lab lab, Job job) {
    return lab.run(job, Agent.NONE).all("Measured life (\\S+)").over(1e3);
  }
}
