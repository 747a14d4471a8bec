package dev.rollcall.harness;

import java.util.List;

/** Flink with its Kafka connector, for its local mini cluster. */
public enum FlinkStack {
  FLINK_1_7(Stack.CLIENT_2_8, "_2.11:1.7.2", "_2.11:1.7.2", "consumer"),
  FLINK_1_12(Stack.CLIENT_2_8, "_2.11:1.12.7", "_2.11:1.12.7", "consumer", "source"),
  FLINK_1_20(Stack.CLIENT_3_9, ":1.20.3", ":3.4.0-1.20", "consumer", "source"),
  FLINK_2_2(Stack.CLIENT_4_4, ":2.2.0", ":5.0.0-2.2", "source");

  private static final String PREFIX = "org.apache.flink:flink-";

  private final Stack client;
  private final String release;
  private final String connector;
  private final List<String> sources;

  FlinkStack(Stack client, String release, String connector, String... sources) {
    this.client = client;
    this.release = release;
    this.connector = connector;
    this.sources = List.of(sources);
  }

  /** The arguments of {@code FlinkJob} that this release has a source for. */
  public List<String> sources() {
    return sources;
  }

  public Job job(Workspace workspace, Broker broker) {
    Job job =
        workspace
            .job(client, Program.testJob("flink.FlinkJob"), broker)
            .heap("512m")
            .platform(PREFIX + "streaming-java" + release)
            .platform(PREFIX + "clients" + release)
            .platform(PREFIX + "connector-kafka" + connector);
    // The connectors that are released on their own leave this module to Flink's distribution.
    return release.startsWith(":") ? job.platform(PREFIX + "connector-base" + release) : job;
  }
}
