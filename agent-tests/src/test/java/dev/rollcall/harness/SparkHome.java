package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A Spark installation made of Maven's jars. Spark's own launcher builds each command, as under
 * {@code bin/spark-class}, so a job's JVM options travel as {@code spark.driver.extraJavaOptions}.
 */
final class SparkHome {
  private final Workspace workspace;
  private final Stack stack;
  private final Path folder;

  SparkHome(Workspace workspace, Stack stack, String... modules) {
    this.workspace = workspace;
    this.stack = stack;
    folder = workspace.temporaryFolder().resolve("spark");
    List<String> coordinates = new ArrayList<>(stack.platform());
    Stream.of(modules).map(stack::sparkModule).forEach(coordinates::add);
    Unchecked.run(
        () -> {
          Files.createDirectories(conf());
          Files.createDirectories(jars());
          Files.createFile(folder.resolve("RELEASE"));
          for (Path jar : Artifacts.resolve(coordinates)) {
            Files.createSymbolicLink(jars().resolve(jar.getFileName()), jar);
          }
        });
  }

  Path jars() {
    return folder.resolve("jars");
  }

  Path conf() {
    return folder.resolve("conf");
  }

  Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>(JobCommand.LOOPBACK);
    variables.put("JAVA_HOME", stack.jdk().home().toString());
    variables.put("SPARK_HOME", folder.toString());
    variables.put("SPARK_CONF_DIR", conf().toString());
    variables.put("HADOOP_CONF_DIR", conf().toString());
    variables.put("SPARK_SCALA_VERSION", stack.scala());
    variables.put("SPARK_DAEMON_JAVA_OPTS", String.join(" ", baseOptions(workspace)));
    variables.put("SPARK_SUBMIT_OPTS", String.join(" ", baseOptions(workspace)));
    return variables;
  }

  /** Does what {@code bin/spark-class} does. */
  RunningJob start(String name, List<String> classAndArguments) {
    List<String> launcher = stack.jdk().command("128m");
    launcher.addAll(List.of("-cp", jars() + "/*", "org.apache.spark.launcher.Main"));
    launcher.addAll(classAndArguments);
    ProcessBuilder ask =
        new ProcessBuilder(launcher).redirectError(ProcessBuilder.Redirect.INHERIT);
    ask.environment().putAll(environment());
    String answer = new String(unchecked(() -> ask.start().getInputStream().readAllBytes()), UTF_8);
    // Later launchers print a line before the command.
    List<String> command = List.of(answer.replaceFirst("^\0\n", "").split("\0"));
    return workspace.own(new RunningJob(command, environment(), workspace.nextLog(name)));
  }

  /** Does what {@code bin/spark-submit} does. */
  RunningJob submit(Job job, String... options) {
    List<String> command = new ArrayList<>(List.of(JobCommand.SPARK_SUBMIT));
    command.addAll(List.of(options));
    command.addAll(submitArguments(job, JobCommand.jars(job).get(0)));
    return start("submit", command);
  }

  static List<String> submitArguments(Job job, Path application) {
    String executors = "spark.executor.extraJavaOptions";
    Job placed =
        job.conf(
                "spark.driver.extraJavaOptions", javaOptions(job, String.join(" ", job.jvmOptions)))
            .conf(executors, javaOptions(job, job.sparkConf.getOrDefault(executors, "")));
    List<String> arguments = new ArrayList<>(JobCommand.submitOptions(placed));
    arguments.add(application.toString());
    arguments.addAll(JobCommand.arguments(job));
    return arguments;
  }

  private static String javaOptions(Job job, String own) {
    List<String> options = baseOptions(job.workspace);
    options.addAll(job.stack.loggingOptions());
    if (job.jdk.version() >= 17) {
      // A standalone worker does not pass these to a driver by itself.
      options.addAll(JobCommand.SPARK_OPENS);
    }
    options.add(own);
    return String.join(" ", options);
  }

  private static List<String> baseOptions(Workspace workspace) {
    List<String> options = new ArrayList<>(Jdk.SHORT_LIVED);
    options.add("-Duser.home=" + workspace.home());
    options.add("-Djava.io.tmpdir=" + workspace.temporaryFolder());
    return options;
  }
}
