package dev.rollcall.harness;

import java.util.List;

/** What a job runs on: a Spark with one of its two Kafka connectors, or a bare Kafka client. */
public enum Stack {
  SPARK_1_3("1.3.0", "2.10", "spark-streaming-kafka", Jdk.JAVA_8),
  SPARK_1_6("1.6.1", "2.10", "spark-streaming-kafka", Jdk.JAVA_8),
  SPARK_2_4_KAFKA_0_8("2.4.8", "2.11", "spark-streaming-kafka-0-8", Jdk.JAVA_8),
  SPARK_2_1("2.1.0", "2.11", "spark-streaming-kafka-0-10", Jdk.JAVA_8),
  SPARK_2_4("2.4.8", "2.11", "spark-streaming-kafka-0-10", Jdk.JAVA_8),
  SPARK_3_5("3.5.1", "2.12", "spark-streaming-kafka-0-10", Jdk.JAVA_17),
  SPARK_4_3("4.3.0", "2.13", "spark-streaming-kafka-0-10", Jdk.CURRENT),
  CLIENT_0_9("0.9.0.1", Jdk.JAVA_8),
  CLIENT_0_10("0.10.0.1", Jdk.JAVA_8),
  CLIENT_2_8("2.8.2", Jdk.JAVA_8),
  CLIENT_3_9("3.9.2", Jdk.CURRENT),
  CLIENT_4_4("4.4.0", Jdk.CURRENT);

  private final String version;
  private final String scala;
  private final String connector;
  private final Jdk jdk;

  Stack(String version, Jdk jdk) {
    this(version, "", "", jdk);
  }

  Stack(String version, String scala, String connector, Jdk jdk) {
    this.version = version;
    this.scala = scala;
    this.connector = connector;
    this.jdk = jdk;
  }

  public String version() {
    return version;
  }

  public String scala() {
    return scala;
  }

  public Jdk jdk() {
    return jdk;
  }

  public boolean isSpark() {
    return !connector.isEmpty();
  }

  /** Whether this is the 0-8 connector, on Kafka's Scala consumers. */
  public boolean hasOldConnector() {
    return isSpark() && !connector.endsWith("0-10");
  }

  /** The coordinates of a module of this Spark, such as {@code spark-sql}. */
  public String sparkModule(String name) {
    return "org.apache.spark:" + name + "_" + scala + ":" + version;
  }

  /** What is on the JVM's own class path. */
  public List<String> platform() {
    if (this == SPARK_3_5) {
      // As in Spark's distribution. Maven would pick an SLF4J that Spark's binding does not fit.
      return List.of(sparkModule("spark-streaming"), "org.slf4j:slf4j-api:2.0.7");
    }
    return isSpark()
        ? List.of(sparkModule("spark-streaming"))
        : List.of(
            "org.apache.kafka:kafka-clients:" + version,
            "org.slf4j:slf4j-api:1.7.36",
            "org.slf4j:slf4j-simple:1.7.36");
  }

  /** What a Spark job brings with {@code --jars}. */
  public List<String> libraries() {
    if (!isSpark()) {
      return List.of();
    }
    return hasOldConnector()
        ? List.of(sparkModule(connector))
        : List.of(sparkModule(connector), "com.h2database:h2:2.2.224");
  }

  /** Options that log warnings and all findings. */
  public List<String> loggingOptions() {
    if (!isSpark()) {
      return List.of(
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
          "-Dorg.slf4j.simpleLogger.log.rollcall=info");
    }
    return version.compareTo("3.3") < 0
        ? List.of("-Dlog4j.configuration=" + Project.resource("job-log4j.properties").toUri())
        : List.of(
            "-Dlog4j2.configurationFile=" + Project.resource("job-log4j2.properties").toUri());
  }
}
