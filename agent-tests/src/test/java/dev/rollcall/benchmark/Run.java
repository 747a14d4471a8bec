package dev.rollcall.benchmark;

import dev.rollcall.harness.Child;
import dev.rollcall.harness.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** One measured JVM, and the figures that it prints. */
final class Run {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  /** The scenarios use them to start quickly. A job in production has the JVM's defaults. */
  private static final List<String> SHORT_CUTS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private final long launched;
  private final Child process;

  Run(Workspace workspace, String name, List<String> command) {
    launched = System.currentTimeMillis();
    process = workspace.start(name, command);
  }

  static List<String> withJvmDefaults(List<String> command) {
    return command.stream().filter(word -> !SHORT_CUTS.contains(word)).toList();
  }

  /** An agent that has given up is cheap, so a run in which it did does not count. */
  Run finish() {
    if (process.awaitExit(PATIENCE) != 0 || process.output().contains("CHECK_FAILED")) {
      throw process.failure("The measured job failed");
    }
    return this;
  }

  /** Fails unless the output shows that the agent was at work. */
  Run saying(String text) {
    process.awaitLine(text);
    return this;
  }

  double figure(String name) {
    return all("Measured " + name + " (\\S+)").median();
  }

  double millisUntilReady() {
    return figure("ready") - launched;
  }

  /** The number in the pattern's group, from each line that has it. */
  Samples all(String pattern) {
    List<Double> values =
        Pattern.compile(pattern)
            .matcher(process.output())
            .results()
            .map(found -> Double.valueOf(found.group(1)))
            .toList();
    if (values.isEmpty()) {
      throw process.failure("No line matches " + pattern);
    }
    return new Samples(values);
  }
}
