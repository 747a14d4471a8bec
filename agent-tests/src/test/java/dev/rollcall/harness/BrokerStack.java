package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.List;

/** The broker versions. */
public enum BrokerStack {
  KAFKA_0_8("0.8.2.1", "2.10", Jdk.JAVA_8),
  KAFKA_0_10("0.10.0.1", "2.11", Jdk.JAVA_8),
  KAFKA_2_8("2.8.2", "2.13", Jdk.CURRENT),
  KAFKA_3_9("3.9.1", "2.13", Jdk.CURRENT),
  KAFKA_4_4("4.4.0", "2.13", Jdk.CURRENT);

  private final String version;
  private final String scala;
  private final Jdk jdk;

  BrokerStack(String version, String scala, Jdk jdk) {
    this.version = version;
    this.scala = scala;
    this.jdk = jdk;
  }

  public String version() {
    return version;
  }

  public boolean hasZooKeeper() {
    return this != KAFKA_4_4;
  }

  boolean hasAdminApi() {
    return !version.startsWith("0.");
  }

  List<Path> jars() {
    return Artifacts.resolve(
        List.of(
            "org.slf4j:slf4j-simple:1.7.36",
            "org.slf4j:slf4j-api:1.7.36",
            "org.apache.kafka:kafka_" + scala + ":" + version));
  }

  /** The command that runs a main class of this Kafka or of its ZooKeeper. */
  List<String> command(String heap, String... mainAndArguments) {
    List<String> command = jdk.command(heap);
    // No agent touches these classes, so they need not be verified at each start.
    command.add("-Xverify:none");
    command.add("-Dlog4j.configuration=" + Project.resource("server-log4j.properties").toUri());
    command.addAll(List.of("-cp", Artifacts.classPath(jars())));
    command.addAll(List.of(mainAndArguments));
    return command;
  }
}
