package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The time that each agent adds to a JVM's start, without and with Kafka's consumer class. */
final class StartUpRow implements Row {

  @Override
  public List<Line> measure(Lab lab) {
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      Job job = Footprint.job(lab.workspace, jdk);
      String measure = "Start-up added, no Kafka";
      lines.add(added(lab, jdk, measure, job, Agent.EMPTY, 1.5));
    }
    for (Jdk jdk : Lab.JDKS) {
      Footprint found = Footprint.of(lab.workspace, Footprint.job(lab.workspace, jdk));
      String figure =
          Line.format(
              "%d threads, %d library classes",
              found.threads().size(), found.privateClasses().size());
      boolean none = found.threads().isEmpty() && found.privateClasses().isEmpty();
      lines.add(new Line("Left in a JVM without Kafka", jdk, figure, "", "none", none));
    }
    for (Jdk jdk : Lab.JDKS) {
      Job job = Footprint.job(lab.workspace, jdk).arg("load", Footprint.KAFKA_CONSUMER);
      lines.add(
          added(
              lab, jdk, "Start-up added, `KafkaConsumer` loaded", job, Agent.OPEN_TELEMETRY, 0.1));
    }
    return lines;
  }

  private static Line added(
      Lab lab, Jdk jdk, String measure, Job job, Agent yardstick, double most) {
    Map<Agent, Integer> rounds =
        new EnumMap<>(
            Contest.rounds(
                lab.sized(51),
                lab.forAPeer(5),
                yardstick == Agent.OPEN_TELEMETRY ? lab.sized(4) : lab.forAPeer(2)));
    rounds.put(Agent.EMPTY, lab.sized(51));
    Contest contest = new Contest(jdk, rounds, agent -> lab.run(job, agent));
    Samples plain = contest.saying("mode=repair").of(Agent.NONE, Run::millisUntilReady);
    Function<Agent, Samples> added =
        agent -> contest.of(agent, Run::millisUntilReady).minus(plain.median());
    // An empty agent adds next to nothing on Java 8, so the whole launches are compared with it.
    double base = yardstick == Agent.EMPTY ? plain.median() : 0;
    double times =
        (base + added.apply(Agent.ROLLCALL).median()) / (base + added.apply(yardstick).median());
    return new Line(
        measure,
        jdk,
        added.apply(Agent.ROLLCALL).show(0, " ms") + Line.format(", %.2f×", times),
        contest.beside(plain.show(0, " ms"), agent -> "adds " + added.apply(agent).show(0, " ms")),
        Line.format("at most %.2f× %s's", most, yardstick.title),
        times <= most);
  }
}
