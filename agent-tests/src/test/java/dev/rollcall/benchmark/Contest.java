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

  static Map<Agent, Integer> rounds(int own, int jmxExporter, int openTelemetry) {
    return Map.of(
        Agent.NONE,
        own,
        Agent.ROLLCALL,
        own,
        Agent.JMX_EXPORTER,
        jmxExporter,
        Agent.OPEN_TELEMETRY,
        openTelemetry);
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
    Samples plain = of(Agent.NONE, Run::millisUntilReady);
    Function<Agent, Samples> ratio = agent -> ratios(agent, Run::millisUntilReady);
    return new Line(
        measure,
        jdk,
        ratio.apply(Agent.ROLLCALL).show(2, "×"),
        beside(plain.over(1000).show(2, " s"), agent -> ratio.apply(agent).show(2, "×")),
        Line.format("at most %.2f×", mostTimes),
        ratio.apply(Agent.ROLLCALL).median() <= mostTimes);
  }

  /** A median below the target is within the noise if a quarter of the rounds reach it. */
  Line rate(String measure) {
    Function<Run, Double> rate = run -> run.figure("rate");
    Samples plain = of(Agent.NONE, rate);
    Function<Agent, Samples> ratio = agent -> ratios(agent, rate);
    Samples own = ratio.apply(Agent.ROLLCALL);
    boolean holds = own.median() >= 0.99;
    Line line =
        new Line(
            measure,
            jdk,
            own.show(2, "×"),
            beside(plain.over(1e6).show(2, " million"), agent -> ratio.apply(agent).show(2, "×")),
            "at least 0.99×, or within the noise",
            holds);
    boolean noise = !holds && own.shareOfAtLeast(0.99) >= 0.25;
    return noise ? line.withVerdict("within the noise") : line;
  }

  String beside(String plain, Function<Agent, String> peer) {
    return runs.keySet().stream()
        .filter(agent -> agent != Agent.ROLLCALL)
        .map(agent -> agent.title + " " + (agent == Agent.NONE ? plain : peer.apply(agent)))
        .collect(Collectors.joining("; "));
  }
}
