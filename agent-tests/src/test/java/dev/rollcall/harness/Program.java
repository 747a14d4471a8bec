package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.List;

/** A main class and its jars, the main one first. In a path, {scala} is the stack's version. */
public record Program(String mainClass, List<String> jarPaths) {
  private static final String OLD_SAMPLES = "samples/spark-0-8/scala-{scala}/target/spark-0-8.jar";
  private static final String CONSUMER = "samples/plain-consumer/target/plain-consumer.jar";

  public static final Program ZOOKEEPER_OFFSETS =
      new Program("com.example.legacy.ZooKeeperOffsetsJob", List.of(OLD_SAMPLES));
  public static final Program RECEIVER =
      new Program("com.example.legacy.ReceiverJob", List.of(OLD_SAMPLES));
  public static final Program SQL_OFFSETS =
      new Program(
          "com.example.assign.SqlOffsetsJob", List.of("samples/spark-0-10/target/spark-0-10.jar"));
  public static final Program PLAIN_CONSUMER =
      new Program("com.example.consumer.PlainConsumer", List.of(CONSUMER));

  /** A class of {@code agent-tests/jobs}. */
  public static Program testJob(String simpleName) {
    return new Program(
        "com.example.jobs." + simpleName,
        List.of("agent-tests/jobs/target/test-jobs.jar", CONSUMER));
  }

  public List<Path> jars(Stack stack) {
    return jarPaths.stream()
        .map(path -> Project.built(path.replace("{scala}", stack.scala())))
        .toList();
  }
}
