package dev.rollcall.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a job into a command line: {@code SparkSubmit}, or plain {@code java}. */
public final class JobCommand {
  /** The environment that keeps Spark on loopback. */
  public static final Map<String, String> LOOPBACK =
      Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "127.0.0.1");

  static final String SPARK_SUBMIT = "org.apache.spark.deploy.SparkSubmit";

  /** What Spark's launch scripts open on Java 17 and later. */
  public static final List<String> SPARK_OPENS =
      Stream.of(
              "java.lang",
              "java.lang.invoke",
              "java.lang.reflect",
              "java.io",
              "java.net",
              "java.nio",
              "java.util",
              "java.util.concurrent",
              "java.util.concurrent.atomic",
              "jdk.internal.ref",
              "sun.nio.ch",
              "sun.nio.cs",
              "sun.security.action",
              "sun.util.calendar")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toList();

  private static final Map<String, String> SPARK_DEFAULTS =
      Map.of(
          "spark.ui.enabled", "false",
          "spark.ui.showConsoleProgress", "false",
          "spark.driver.host", "127.0.0.1",
          // Spark 2.1 gives up on a fetch after half a second, which a busy machine can exceed.
          "spark.streaming.kafka.consumer.poll.ms", "60000");

  private static final int MAJOR_VERSION_AT = 7;
  private static final byte JAVA_7_BYTECODE = 51;

  private JobCommand() {}

  static List<String> of(Job job) {
    List<String> command = job.jdk.command(job.heap);
    command.add("-Duser.home=" + job.workspace.home());
    command.add("-Djava.io.tmpdir=" + job.workspace.temporaryFolder());
    command.addAll(job.stack.loggingOptions());
    if (job.stack.isSpark() && job.jdk.version() >= 17) {
      command.addAll(SPARK_OPENS);
    }
    if (job.jdk.version() == 7) {
      command.add("-XX:MaxPermSize=256m");
    }
    command.addAll(job.jvmOptions);

    List<Path> classPath = concat(job.classPath, job.stack.isSpark() ? platform(job) : jars(job));
    if (needsLoopbackSubmit(job)) {
      classPath = concat(classPath, List.of(loopbackSubmitForJava7(job.workspace)));
    }
    command.addAll(List.of("-cp", Artifacts.classPath(classPath)));
    if (job.stack.isSpark()) {
      command.add(needsLoopbackSubmit(job) ? LoopbackSubmit.class.getName() : SPARK_SUBMIT);
      command.addAll(submitOptions(job));
      command.add(jars(job).get(0).toString());
    } else {
      command.add(job.program.mainClass());
    }
    return concat(command, arguments(job));
  }

  /** What the job brings, its main jar first. A plain consumer brings its Kafka client too. */
  static List<Path> jars(Job job) {
    if (job.fatJar != null) {
      return List.of(job.fatJar);
    }
    List<Path> own = concat(job.program.jars(job.stack), libraries(job));
    return job.stack.isSpark() ? own : concat(own, platform(job));
  }

  static List<String> arguments(Job job) {
    return job.arguments.entrySet().stream().map(Object::toString).toList();
  }

  private static List<Path> platform(Job job) {
    return Artifacts.resolve(concat(job.stack.platform(), job.platform));
  }

  /** The job's libraries and their dependencies, less what the platform has in any version. */
  private static List<Path> libraries(Job job) {
    List<String> coordinates = concat(job.stack.platform(), job.platform);
    List<String> wanted = concat(job.stack.libraries(), job.libraries);
    Set<Path> provided =
        platform(job).stream().map(JobCommand::artifact).collect(Collectors.toSet());
    return Artifacts.resolve(concat(coordinates, wanted)).stream()
        .filter(jar -> !provided.contains(artifact(jar)))
        .toList();
  }

  private static Path artifact(Path jar) {
    return jar.getParent().getParent();
  }

  /** What stands between {@code spark-submit} and the main jar. */
  static List<String> submitOptions(Job job) {
    Map<String, String> conf = new TreeMap<>(SPARK_DEFAULTS);
    conf.putAll(job.sparkConf);
    List<String> command =
        new ArrayList<>(
            List.of(
                "--master",
                conf.getOrDefault("spark.master", "local[2]"),
                "--class",
                job.program.mainClass(),
                "--jars",
                jars(job).stream().skip(1).map(Path::toString).collect(Collectors.joining(","))));
    conf.forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
    return command;
  }

  private static boolean needsLoopbackSubmit(Job job) {
    return job.stack.isSpark() && job.stack.version().startsWith("1.");
  }

  /** A folder with that one class, marked as Java 7 bytecode. */
  private static synchronized Path loopbackSubmitForJava7(Workspace workspace) {
    String name = LoopbackSubmit.class.getName().replace('.', '/') + ".class";
    Path folder = workspace.file("launcher");
    if (!Files.exists(folder)) {
      Unchecked.run(
          () -> {
            byte[] bytecode = Files.readAllBytes(Project.resource(name));
            bytecode[MAJOR_VERSION_AT] = JAVA_7_BYTECODE;
            Files.createDirectories(folder.resolve(name).getParent());
            Files.write(folder.resolve(name), bytecode);
          });
    }
    return folder;
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
