package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Units;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.offsets.ColumnChoice;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.support.files.PropertiesFile;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
      names = "--class-path",
      paramLabel = "JARS",
      description =
          "Jars and folders with the login modules and handlers that those properties name.")
  @Nullable String classPath;

  @Option(
      names = "--offsets",
      paramLabel = "FILE|zk://HOSTS/PATH",
      description = "Stored offsets, as a database, Kafka's tools, zkCli or redis-cli print them.")
  @Nullable String offsets;

  @Option(
      names = "--columns",
      paramLabel = "ROLE=COLUMN,...",
      description =
          "The job, topic, partition and offset columns, by name or number; or in=PATH for offsets inside a larger text.")
  @Nullable String columns;

  @Option(
      names = "--last-read",
      description = "The store keeps the last offset that was read, and not the next one.")
  boolean lastRead;

  @Option(
      names = "--checkpoint",
      paramLabel = "DIR",
      description = "Take the offsets from a Structured Streaming checkpoint.")
  @Nullable String checkpoint;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Take the offsets from this group's commits, or choose one job of a file.")
  @Nullable String group;

  @Option(names = "--all-groups", description = "Check the commits of every group.")
  boolean allGroups;

  @Option(
      names = "--watch",
      paramLabel = "TIME",
      description = "Look twice, this far apart, for offsets that stand still while records wait.")
  @Nullable String watch;

  @Option(
      names = "--ledger",
      paramLabel = "DIR|ADDRESS|off",
      description = "The job's rollcall.ledger. By default ~/.rollcall, where an entry fits.")
  @Nullable String ledger;

  @Option(names = "--job", paramLabel = "NAME", description = "The job's name in the ledger.")
  @Nullable String job;

  @Option(
      names = "--share",
      paramLabel = "SHARE",
      description = "The job's rollcall.share, such as orders:0/2.")
  @Nullable String share;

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
    boolean hasOffsets = hasOffsets();
    require(
        bootstrapServers != null || zooKeeper != null || commandConfig != null,
        "Give --bootstrap-server or --zookeeper");
    require(offsets == null || checkpoint == null, "Give --offsets or --checkpoint, not both");
    require(
        !allGroups || (offsets == null && checkpoint == null && group == null),
        "--all-groups takes no --offsets, --checkpoint or --group");
    require(
        !allGroups || flagForOneJob() == null,
        flagForOneJob() + " is for one job, so give --group in place of --all-groups");
    require(
        offsets != null || (columns == null && !lastRead),
        "--columns and --last-read need --offsets");
    require(
        hasOffsets || (watch == null && ledger == null && flagForOneJob() == null),
        "--complete, --watch, --ledger, --job and --share need --offsets or --group");
    require(
        checkpoint == null || !namesLedger(),
        "A checkpoint keeps all that was added, so it takes no --ledger or --job");
    require(job == null || !"off".equalsIgnoreCase(ledger), "--job needs a ledger that is not off");
    validateWatch();
    require(!complete || !json, "Give --complete or --json, not both");

    require(
        consumerConfig == null || clientVersion != null,
        "--consumer-config needs --client-version, since the version decides which property counts");
    require(
        hasOffsets || clientVersion != null || producerConfig != null,
        "Give --offsets or --group, or --client-version or --producer-config to check only sizes");
    require(hasOffsets || !topics.isEmpty(), "Give --topic, since no offsets name one");
    topics.replaceAll(String::trim);
  }

  private void validateWatch() {
    require(watch == null || watchMillis() > 0, "--watch takes a time such as 30s");
    require(watch == null || !complete, "Give --complete or --watch, not both");
    File file = new File(Objects.toString(file(), ""));
    require(
        watch == null || !file.exists() || file.isFile(),
        "--watch reads the offsets twice, so it needs a plain file");
  }

  boolean hasOffsets() {
    return offsets != null || checkpoint != null || group != null || allGroups;
  }

  /** Whether the user has asked for the ledger, and so must hear of it when it is of no use. */
  boolean namesLedger() {
    return job != null || (ledger != null && !ledger.equalsIgnoreCase("off"));
  }

  /** A flag that cannot be meant for several jobs at once, if one is given. */
  @Nullable String flagForOneJob() {
    if (complete) {
      return "--complete";
    }
    return job != null ? "--job" : share != null ? "--share" : null;
  }

  /** That of {@code --offsets}, unless it names a node. */
  @Nullable String file() {
    String scheme = Settings.ZOOKEEPER_SCHEME;
    return offsets == null || offsets.regionMatches(true, 0, scheme, 0, scheme.length())
        ? null
        : offsets;
  }

  long watchMillis() {
    return watch == null ? 0 : Units.millis(watch);
  }

  ColumnChoice columns() {
    try {
      return (columns == null ? ColumnChoice.NONE : ColumnChoice.parse(columns))
          .withLastRead(lastRead);
    } catch (IOException unusable) {
      throw new CommandFailure(unusable.getMessage() + ".", unusable);
    }
  }

  ReaderType readerType(StoredOffsets.Kind kind) {
    if (kind == StoredOffsets.Kind.CHECKPOINT) {
      return ReaderType.QUERY_ASSIGN;
    }
    return plainConsumer ? ReaderType.PLAIN_ASSIGN : ReaderType.SPARK_ASSIGN;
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
    putIfGiven(given, "ledger", ledger);
    putIfGiven(given, "share", share);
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
