package dev.rollcall.benchmark;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.JobCommand;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** JMH's time for the woven calls alone. The noise of the hooked methods is greater than they. */
final class HooksRow implements Row {
  private static final String JMH = "org.openjdk.jmh:jmh-core:1.37";
  private static final String NANOS = "(?m)^Iteration +\\d+: (?s:.*?)([\\d.]+) ns/op";
  private static final String BYTES = "gc\\.alloc\\.rate\\.norm\",\"avgt\",1,\\d+,([\\d.]+)";
  private static final String NOTHING_ALLOCATED = "gc\\.alloc\\.rate\",\"avgt\",1,\\d+,0\\.0+,";

  @Override
  public List<Line> measure(Lab lab) throws IOException {
    List<Line> lines = new ArrayList<>();
    for (Jdk jdk : Lab.JDKS) {
      Run run = jmh(lab, jdk, Stack.CLIENT_3_9, "PollCost");
      Samples nanos = run.all(NANOS);
      // JMH's own threads allocate a little, which is spread over millions of calls.
      long bytes = Math.round(bytesPerCall(lab));
      lines.add(
          new Line(
              "Added to one `poll()`",
              jdk,
              nanos.show(1, " ns") + ", " + bytes + " bytes",
              "",
              "under 50 ns, no allocation",
              nanos.median() < 50 && bytes == 0));
    }
    for (Jdk jdk : Lab.JDKS) {
      Samples micros = jmh(lab, jdk, Lab.sparkOn(jdk), "ComputeCost").all(NANOS).over(1000);
      lines.add(
          new Line(
              "Added to one `compute()`",
              jdk,
              micros.show(1, " µs"),
              "",
              "under 50 µs",
              micros.median() < 50));
    }
    return lines;
  }

  private static double bytesPerCall(Lab lab) throws IOException {
    String scores = Files.readString(lab.workspace.file("jmh.csv"));
    // JMH leaves out the bytes per call when nothing at all was allocated.
    if (Pattern.compile(NOTHING_ALLOCATED).matcher(scores).find()) {
      return 0;
    }
    Matcher score = Pattern.compile(BYTES).matcher(scores);
    return Double.parseDouble(score.results().findFirst().orElseThrow().group(1));
  }

  /** The job has 2 of 4 partitions, so the agent has added some and keeps a ledger. */
  private static Run jmh(Lab lab, Jdk jdk, Stack stack, String benchmark) throws IOException {
    Topic topic = lab.small();
    Path folder = Files.createDirectories(lab.workspace.file(benchmark + jdk.version()));
    List<Path> jars = new ArrayList<>(Program.testJob(benchmark).jars(stack));
    jars.addAll(
        Artifacts.resolve(
            Stream.concat(stack.platform().stream(), stack.libraries().stream()).toList()));
    jars.addAll(Artifacts.resolve(List.of(JMH)));
    // JMH's forks inherit these options.
    List<String> command = new ArrayList<>(Run.withJvmDefaults(jdk.command("1g")));
    command.addAll(jdk.version() >= 17 ? JobCommand.SPARK_OPENS : List.of());
    command.addAll(stack.loggingOptions());
    command.addAll(
        List.of(
            "-javaagent:" + Project.agentJar() + "=topics=" + topic,
            "-Duser.home=" + folder,
            "-Djava.io.tmpdir=" + folder,
            "-Djmh.shutdownTimeout=0",
            "-Duser.language=en",
            "-Duser.country=US",
            "-Dspark.ui.enabled=false",
            "-Dspark.driver.host=127.0.0.1",
            "-cp",
            Artifacts.classPath(jars),
            "org.openjdk.jmh.Main",
            benchmark,
            "-p",
            Line.format(
                "job=topics=%s count=2 records=100 kafka.group.id=hooks kafka.bootstrap.servers=%s",
                topic, lab.broker().bootstrapServers())));
    String options =
        "-bm avgt -tu ns -prof gc -foe true -rf csv -rff jmh.csv -f 1 -wi 5 -i 7 -w %1$dms -r %1$dms";
    command.addAll(List.of(Line.format(options, lab.sized(300)).split(" ")));
    return new Run(lab.workspace, "jmh", command).finish().saying("CAUGHT_UP");
  }
}
