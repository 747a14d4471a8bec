package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The same job under each agent, in rounds, so that a drift of the machine hits all alike. */
final class Contest {
  private final Jdk jdk;

  /** Each agent's runs, by round. */
  private final Map<Agent, Map<Integer, Run>> runs = new EnumMap<>(Agent.class);

  /** The order is reversed in every other round. An agent with fewer rounds has them spread out. */
  Contest(Jdk jdk, Map<Agent, Integer> rounds, Function<Agent, Run> launch) {
    this.jdk = jdk;
    List<Agent> order = new ArrayList<>(new TreeSet<>(rounds.keySet()));
    int most = Collections.max(rounds.values());
    for (int round = 0; round < most; round++) {
      for (Agent agent : order) {
        Map<Integer, Run> done = runs.computeIfAbsent(agent, first -> new TreeMap<>());
        if (done.size() * most <= round * rounds.get(agent)) {
          done.put(round, launch.apply(agent));
        }
      }
      Collections.reverse(order);
    }
  }

  /** A peer without a round is left out. */
  static Map<Agent, Integer> rounds(int own, int jmxExporter, int openTelemetry) {
    Map<Agent, Integer> rounds =
        new EnumMap<>(
            Map.of(
                Agent.NONE,
                own,
                Agent.ROLLCALL,
                own,
                Agent.JMX_EXPORTER,
                jmxExporter,
                Agent.OPEN_TELEMETRY,
                openTelemetry));
    rounds.values().removeIf(count -> count == 0);
    return rounds;
  }

  /** Fails unless each of Rollcall's runs has this in its output. */
  Contest saying(String text) {
    runs.get(Agent.ROLLCALL).values().forEach(run -> run.saying(text));
    return this;
  }

  Samples of(Agent agent, Function<Run, Double> figure) {
    return new Samples(runs.get(agent).values().stream().map(figure).toList());
  }

  /** Each run against the one without an agent in its round, which cancels the machine's drift. */
  private Samples ratios(Agent agent, Function<Run, Double> figure) {
    Map<Integer, Run> plain = runs.get(Agent.NONE);
    List<Double> ratios = new ArrayList<>();
    runs.get(agent)
        .forEach((round, run) -> ratios.add(figure.apply(run) / figure.apply(plain.get(round))));
    return new Samples(ratios);
  }

  /** Compares the times from launch until the job was ready. */
  Line time(String measure, double mostTimes) {
    return time(measure, Run::millisUntilReady, mostTimes);
  }

  Line time(String measure, Function<Run, Double> millis, double mostTimes) {
    Samples plain = of(Agent.NONE, millis);
    Function<Agent, Samples> ratio = agent -> ratios(agent, millis);
    return new Line(
        measure,
        jdk,
        ratio.apply(Agent.ROLLCALL).show(2, "×"),
        beside(plain.over(1000).show(2, " s"), agent -> ratio.apply(agent).show(2, "×")),
        Line.format("at most %.2f×", mostTimes),
        ratio.apply(Agent.ROLLCALL).median() <= mostTimes);
  }

  /**
   * Two JVMs compile their tasks' code differently, by far more than 1%. No hook runs for a record,
   * so only the threads that the agent's code runs on are compared, as a share of the whole.
   */
  Line cpuPerRecord(String measure) {
    Samples whole = of(Agent.NONE, run -> run.figure("picos"));
    double plain = of(Agent.NONE, run -> run.figure("hooked")).median();
    Function<Agent, Samples> ratio =
        agent ->
            of(agent, run -> run.figure("hooked"))
                .minus(plain - whole.median())
                .over(whole.median());
    Samples own = ratio.apply(Agent.ROLLCALL);
    String beside =
        "no agent "
            + whole.over(1e3).show(0, " ns")
            + "; against itself "
            + ratio.apply(Agent.NONE).show(3, "×");
    return new Line(measure, jdk, own.show(3, "×"), beside, "at most 1.01×", own.median() <= 1.01);
  }

  String beside(String plain, Function<Agent, String> peer) {
    return runs.keySet().stream()
        .filter(agent -> agent != Agent.ROLLCALL)
        .map(agent -> agent.title + " " + (agent == Agent.NONE ? plain : peer.apply(agent)))
        .collect(Collectors.joining("; "));
  }
}
