package dev.rollcall.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Measures what the agent costs, and prints a Markdown table. Progress goes to standard error. */
public final class Benchmark {
  private static final int BAD_USAGE = 2;
  private static final Map<String, Row> ROWS = new LinkedHashMap<>();

  static {
    ROWS.put("startup", new StartUpRow());
    ROWS.put("spark", new SparkRow());
    ROWS.put("consumer", new ConsumerRow());
    ROWS.put("loop", new LookUpLoopRow());
    ROWS.put("brief", new BriefConsumersRow());
    ROWS.put("hooks", new HooksRow());
    ROWS.put("growth", new GrowthRow());
    ROWS.put("requests", new RequestsRow());
    ROWS.put("fleet", new FleetRow());
    ROWS.put("siblings", new SiblingsRow());
    ROWS.put("scale", new ScaleRow());
    ROWS.put("memory", new MemoryRow());
    ROWS.put("jar", Benchmark::jarSize);
  }

  private Benchmark() {}

  public static void main(String[] args) {
    List<String> names = new ArrayList<>(List.of(args));
    int percent = takeSize(names);
    for (String name : names) {
      if (!ROWS.containsKey(name)) {
        refuse("There is no row called " + name + ".");
      }
    }
    long start = System.nanoTime();
    List<Line> lines = new ArrayList<>();
    boolean complete = true;
    try (Lab lab = new Lab(percent)) {
      for (String name : names.isEmpty() ? ROWS.keySet() : names) {
        complete &= measure(name, lab, lines);
      }
    }
    System.out.println(Line.HEADER);
    lines.forEach(line -> System.out.println(line.markdown()));
    System.out.printf(
        "%nSize %d%%, %d s, %d cores, %s %s.%n",
        percent,
        secondsSince(start),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"));
    System.exit(complete ? 0 : 1);
  }

  /** A row that fails must not cost the figures of the others. */
  private static boolean measure(String name, Lab lab, List<Line> lines) {
    System.err.println("Measuring " + name);
    long start = System.nanoTime();
    try {
      List<Line> measured = ROWS.get(name).measure(lab);
      measured.forEach(line -> System.err.println(line.markdown()));
      System.err.println("Measured " + name + " in " + secondsSince(start) + " s");
      return lines.addAll(measured);
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace();
      lines.add(new Line(name, "", "", "", "", "**not measured**"));
      return false;
    }
  }

  private static List<Line> jarSize(Lab lab) throws IOException {
    String peers =
        Line.format(
            "jmx_exporter %.1f MB; OpenTelemetry %.1f MB",
            megabytes(Agent.JMX_EXPORTER), megabytes(Agent.OPEN_TELEMETRY));
    double size = megabytes(Agent.ROLLCALL);
    return List.of(
        new Line(
            "The jar",
            "",
            Line.format("%.1f MB", size),
            peers,
            "under 20 MB",
            Line.verdict(size < 20)));
  }

  private static double megabytes(Agent agent) throws IOException {
    return Files.size(agent.jar()) / 1e6;
  }

  private static int takeSize(List<String> arguments) {
    int at = arguments.indexOf("--size");
    if (at < 0) {
      return 100;
    }
    arguments.remove(at);
    if (at == arguments.size() || !arguments.get(at).matches("[1-9]\\d{0,2}")) {
      refuse("--size takes a percentage of the full run, from 1 to 999.");
    }
    return Integer.parseInt(arguments.remove(at));
  }

  private static void refuse(String why) {
    System.err.println(why);
    System.err.println("Usage: agent-tests/benchmark [--size PERCENT] [ROW...]");
    System.err.println("Rows: " + String.join(" ", ROWS.keySet()));
    System.exit(BAD_USAGE);
  }

  private static long secondsSince(long nanos) {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - nanos);
  }
}
