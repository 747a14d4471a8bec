package dev.rollcall.harness;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The libraries that the agent hooks or reflects on, each with a release of every minor version.
 */
public enum Library {
  /** With the patch releases that differ from their neighbours, too. */
  KAFKA(
      "org.apache.kafka.",
      "0.9.0.0 0.9.0.1 0.10.0.1 0.10.1.1 0.10.2.1 0.11.0.3 1.0.2 1.1.1 2.0.1 2.1.1 2.2.2 2.3.1"
          + " 2.4.1 2.5.1 2.6.3 2.7.0 2.7.2 2.8.2 3.0.2 3.1.2 3.2.3 3.3.2 3.4.1 3.5.2 3.6.2 3.7.2"
          + " 3.8.1 3.9.2 4.0.1 4.1.1 4.2.0 4.3.0 4.4.0"),
  /** Spark Streaming and the Kafka connectors. */
  SPARK(
      "org.apache.spark.",
      "1.3.0 1.4.1 1.5.2 1.6.1 2.0.2 2.1.0 2.2.3 2.3.4 2.4.8 3.0.3 3.1.3 3.2.4 3.3.4 3.4.4 3.5.1"
          + " 4.0.1 4.1.4 4.2.0 4.3.0"),
  /** Large, and little of it is used: only the releases that the scenarios download anyway. */
  SPARK_CORE("org.apache.spark.", "1.3.0 1.6.1 2.1.0 2.4.8 3.5.1 4.3.0"),
  SPARK_SQL("org.apache.spark.", "2.1.0 2.4.8 3.5.1 4.3.0"),

  /** The broker's jar, for as long as it held the Scala consumers. */
  SCALA_KAFKA("kafka.", "0.8.1.1 0.8.2.1 0.9.0.1 0.10.0.1 0.10.2.1 0.11.0.3 1.1.1"),

  /** Flink's Kafka connector. From 3.0 on it has its own numbers. */
  FLINK(
      "org.apache.flink.",
      "1.7.2 1.9.3 1.11.6 1.12.7 1.13.6 1.14.6 1.15.4 1.16.3 1.17.2 3.0.2 3.1.0 3.2.0 3.4.0 4.0.1"
          + " 5.0.0"),
  /** Those that the scenarios' Spark releases bring. */
  HADOOP("org.apache.hadoop.", "2.2.0 2.6.5 3.3.4 3.5.0"),

  SCALA("scala.", "2.10.5 2.11.12 2.12.18 2.13.15"),
  LOG4J("org.apache.log4j.", "1.2.17"),
  SLF4J("org.slf4j.", "1.7.6 1.7.16");

  /** Not every repository has each module in each patch release. These stand in. */
  private static final Map<String, String> OTHER_PATCH =
      Map.of(
          "streaming-kafka-0-8 2.3.4", "2.3.3",
          "sql-kafka-0-10 3.0.3", "3.0.2",
          "streaming-kafka-0-10 3.2.4", "3.2.3",
          "sql-kafka-0-10 3.2.4", "3.2.2",
          "streaming-kafka-0-10 3.4.4", "3.4.1",
          "streaming-kafka-0-10 4.0.1", "4.0.0-preview2",
          "sql-kafka-0-10 4.1.4", "4.1.1");

  /** The Flink that each of the connector's own releases is built for. */
  private static final Map<String, String> FLINK_OF_CONNECTOR =
      Map.of(
          "3.0.2", "1.18", "3.1.0", "1.18", "3.2.0", "1.19", "3.4.0", "1.20", "4.0.1", "2.0",
          "5.0.0", "2.2");

  private final String root;
  private final List<String> releases;

  Library(String root, String releases) {
    this.root = root;
    this.releases = List.of(releases.split(" "));
  }

  /** The package that all of its classes are in, with a dot at the end. */
  public String root() {
    return root;
  }

  public List<String> releases() {
    return releases;
  }

  /** The {@code group:artifact:version} of each jar of a release. */
  public List<String> coordinates(String release) {
    return switch (this) {
      case KAFKA -> List.of("org.apache.kafka:kafka-clients:" + release);
      case SPARK -> spark(release, streamingModules(release));
      case SPARK_CORE -> spark(release, "core");
      case SPARK_SQL -> spark(release, release.compareTo("3.5") < 0 ? "sql" : "sql sql-api");
      case SCALA_KAFKA ->
          List.of(
              "org.apache.kafka:kafka_2.1" + (release.startsWith("0.8.1") ? "0:" : "1:") + release);
      case FLINK -> flink(release);
      case HADOOP ->
          List.of(
              "org.apache.hadoop:hadoop-"
                  + (release.startsWith("2.") ? "common:" : "client-api:")
                  + release);
      case SCALA -> List.of("org.scala-lang:scala-library:" + release);
      case LOG4J -> List.of("log4j:log4j:" + release);
      case SLF4J -> List.of("org.slf4j:slf4j-api:" + release, "org.slf4j:slf4j-log4j12:" + release);
    };
  }

  private static List<String> flink(String release) {
    String connector = "org.apache.flink:flink-connector-kafka";
    if (FLINK_OF_CONNECTOR.containsKey(release)) {
      return List.of(connector + ":" + release + "-" + FLINK_OF_CONNECTOR.get(release));
    }
    int minor = Integer.parseInt(release.split("\\.")[1]);
    String end = (minor < 15 ? "_2.11:" : ":") + release;
    return minor < 12
        ? List.of(connector + end, connector + "-base" + end)
        : List.of(connector + end);
  }

  private static String streamingModules(String release) {
    return switch (release.charAt(0)) {
      case '1' -> "streaming streaming-kafka";
      case '2' ->
          "streaming streaming-kafka-0-8 streaming-kafka-0-10"
              + (release.startsWith("2.0.") ? "" : " sql-kafka-0-10");
      default -> "streaming streaming-kafka-0-10 sql-kafka-0-10";
    };
  }

  private static List<String> spark(String release, String modules) {
    String scala = List.of("2.10", "2.11", "2.12", "2.13").get(release.charAt(0) - '1');
    return Arrays.stream(modules.split(" "))
        .map(
            module ->
                "org.apache.spark:spark-%s_%s:%s"
                    .formatted(
                        module, scala, OTHER_PATCH.getOrDefault(module + " " + release, release)))
        .toList();
  }
}
