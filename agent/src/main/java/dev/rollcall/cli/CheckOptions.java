package dev.rollcall.cli;

import dev.rollcall.files.PropertiesFile;
import dev.rollcall.settings.Settings;
import dev.rollcall.settings.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code check}. */
final class CheckOptions {
  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "Brokers, as a comma list.")
  @Nullable String bootstrapServers;

  @Option(
      names = "--zookeeper",
      paramLabel = "HOSTS/CHROOT",
      description = "Kafka's ZooKeeper. Before 0.11, it is what shows a topic's own limit.")
  @Nullable String zooKeeper;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "Client properties for a listener that needs TLS or a login.")
  @Nullable String commandConfig;

  @Option(
      names = "--offsets",
      paramLabel = "FILE|zk://HOSTS/PATH",
      description =
          "The job's stored offsets: Spark's JSON, 0:12,1:40, or topic,partition,offset rows.")
  @Nullable String offsets;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Take the offsets from this group's commits.")
  @Nullable String group;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      split = ",",
      description = "Check only this topic. It also names the topic for offsets that do not.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--plain-consumer",
      description = "The offsets are those of a KafkaConsumer, not of a Spark direct stream.")
  boolean plainConsumer;

  @Option(
      names = "--consumer-config",
      paramLabel = "FILE",
      description = "The job's Kafka properties, to check its fetch size.")
  @Nullable String consumerConfig;

  @Option(
      names = "--client-version",
      paramLabel = "VERSION",
      description =
          "The job's Kafka client, such as 0.8.2 or 2.8. Alone, it checks the default fetch size.")
  @Nullable String clientVersion;

  @Option(
      names = "--producer-config",
      paramLabel = "FILE",
      description = "A producer's properties, to check its request size.")
  @Nullable String producerConfig;

  @Option(
      names = "--broker-config",
      paramLabel = "FILE",
      description = "A broker's server.properties, where the brokers do not tell their limit.")
  @Nullable String brokerConfig;

  @Option(
      names = "--fetch-limit",
      paramLabel = "SIZE",
      description = "The topics' limit, such as 10m, where it cannot be learned.")
  @Nullable String fetchLimit;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description =
          "How long to wait for each answer: 5s by default, and at least 10s for a broker.")
  @Nullable String timeout;

  @Option(
      names = "--complete",
      description =
          "Print the offsets with the missing partitions filled in, in the form they came in.")
  boolean complete;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  void validate() {
    boolean hasOffsets = offsets != null || group != null;
    require(
        bootstrapServers != null || zooKeeper != null || commandConfig != null,
        "Give --bootstrap-server or --zookeeper");
    require(offsets == null || group == null, "Give --offsets or --group, not both");
    require(!complete || !json, "Give --complete or --json, not both");
    require(!complete || hasOffsets, "--complete needs --offsets or --group");
    require(
        consumerConfig == null || clientVersion != null,
        "--consumer-config needs --client-version, since the version decides which property counts");
    require(
        hasOffsets || clientVersion != null || producerConfig != null,
        "Give --offsets or --group, or --client-version or --producer-config to check only sizes");
    require(hasOffsets || !topics.isEmpty(), "Give --topic, since no offsets name one");
    topics.replaceAll(String::trim);
  }

  /** The topic for offsets that name none. */
  @Nullable String onlyTopic() {
    return topics.size() == 1 ? topics.get(0) : null;
  }

  /** The agent's settings that mean what these flags do. */
  Settings settings() {
    require(
        fetchLimit == null || Units.bytes(fetchLimit) > 0,
        "--fetch-limit takes a size such as 1048576 or 10m");
    require(timeout == null || Units.millis(timeout) > 0, "--timeout takes a time such as 30s");
    Map<String, String> given = new HashMap<>();
    putIfGiven(given, "zookeeper", zooKeeper);
    putIfGiven(given, "broker.config", brokerConfig);
    putIfGiven(given, "fetch.limit", fetchLimit);
    putIfGiven(given, "timeout", timeout);
    Settings settings = new Settings(given);
    require(
        settings.problems().isEmpty(),
        String.join(" ", settings.problems()).replaceAll("\\.$", ""));
    return settings;
  }

  /** How to reach the cluster. */
  Map<String, String> connection() {
    Map<String, String> kafka = properties(commandConfig);
    putIfGiven(kafka, "bootstrap.servers", bootstrapServers);
    putIfGiven(kafka, "zookeeper.connect", zooKeeper);
    require(
        kafka.containsKey("bootstrap.servers") || kafka.containsKey("zookeeper.connect"),
        "Give --bootstrap-server or --zookeeper");
    return kafka;
  }

  /** Empty if no file is given. */
  static Map<String, String> properties(@Nullable String path) {
    try {
      return path == null ? new HashMap<>() : PropertiesFile.read(path);
    } catch (IOException unreadable) {
      throw new CommandFailure(unreadable.getMessage() + ".", unreadable);
    }
  }

  private static void putIfGiven(Map<String, String> map, String name, @Nullable String value) {
    if (value != null) {
      map.put(name, value);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new CommandFailure(otherwise + " (see check --help).");
    }
  }
}
