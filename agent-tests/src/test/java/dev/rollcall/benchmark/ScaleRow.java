package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.PackedClasses;
import dev.rollcall.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.tools.ToolProvider;

/**
 * A whole check at two widths that no broker on one machine holds. The program needs the agent's
 * inside, so it lives among the unit tests; here it is compiled for Java 8, against the jar.
 */
final class ScaleRow implements Row {
  private static final String PROGRAM = "dev.rollcall.readers.runtime.WideTopic";
  private static final double MOST_TIMES = 15;

  @Override
  public List<Line> measure(Lab lab) throws IOException {
    Path classes = lab.workspace.file("unpacked");
    unpackAgent(classes);
    Path source =
        Project.built("agent/readers/src/test/java/" + PROGRAM.replace('.', '/') + ".java");
    String[] options = {
      "--release",
      "8",
      "-nowarn",
      "-cp",
      classes.toString(),
      "-d",
      classes.toString(),
      source.toString()
    };
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options) != 0) {
      throw new IllegalStateException(source + " does not compile for Java 8");
    }
    int few = lab.sized(10_000);
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      List<String> command = new ArrayList<>(Run.withJvmDefaults(jdk.command("1g")));
      String folder = lab.workspace.file("wide-" + jdk.version()).toString();
      command.addAll(
          List.of("-Xms1g", "-cp", classes.toString(), PROGRAM, folder, "" + few, "" + 10 * few));
      lines.add(line(jdk, new Run(lab.workspace, "scale", command).finish(), few));
    }
    return lines;
  }

  private static Line line(Jdk jdk, Run run, int few) {
    Function<String, Samples> narrow = name -> run.all("Measured " + name + "@" + few + " (\\S+)");
    Function<String, Samples> wide =
        name -> run.all("Measured " + name + "@" + 10 * few + " (\\S+)");
    double time = wide.apply("nanos").median() / narrow.apply("nanos").median();
    double memory = wide.apply("bytes").median() / narrow.apply("bytes").median();
    double longest = wide.apply("line").median();
    return new Line(
        Line.format("Rules, ledger and findings, %,d partitions", 10 * few),
        jdk,
        Line.format(
            "%s, %.1f×; %.1f MB kept, %.1f×; longest line %.0f characters",
            wide.apply("nanos").over(1e6).show(0, " ms"),
            time,
            wide.apply("bytes").median() / 1e6,
            memory,
            longest),
        Line.format(
            "%,d partitions: %s, %.1f MB, %.0f characters",
            few,
            narrow.apply("nanos").over(1e6).show(0, " ms"),
            narrow.apply("bytes").median() / 1e6,
            narrow.apply("line").median()),
        Line.format("linear (at most %.0f×); under 1,000 characters", MOST_TIMES),
        time <= MOST_TIMES && memory <= MOST_TIMES && longest < 1_000);
  }

  private static void unpackAgent(Path folder) throws IOException {
    for (Map.Entry<String, byte[]> packed : PackedClasses.of(Project.agentJar()).entrySet()) {
      Files.createDirectories(folder.resolve(packed.getKey()).getParent());
      Files.write(folder.resolve(packed.getKey()), packed.getValue());
    }
  }
}
