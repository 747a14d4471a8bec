package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.core.sizes.SizeChain;
import dev.rollcall.core.sizes.SizeRules;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges a consumer's and a producer's properties against the topics' limits. */
final class SizeCheck {
  private static final long SCAN_MILLIS = 3_000;
  private static final String REQUEST_SIZE = "max.request.size";
  private static final String STOCK_REQUEST_SIZE = "1048576";

  /** "0.10" alone would not say on which side of 0.10.1 the client is. */
  private static final Pattern VERSION =
      Pattern.compile("v?(?:(0\\.8)|(0\\.9|0\\.10\\.0)|0\\.10\\.[12]|0\\.11|[1-9]\\d?)([.-].*)?");

  private final Settings settings;
  private final @Nullable Fetcher fetcher;
  private final @Nullable Map<String, String> producer;

  SizeCheck(CheckOptions options, Settings settings) {
    this.settings = settings;
    String version = options.clientVersion;
    fetcher = version == null ? null : fetcher(version, options.consumerConfig);
    producer = options.producerConfig == null ? null : producer(options.producerConfig);
    // An unreadable file would otherwise show only where no other source has the limit.
    CheckOptions.properties(settings.brokerConfig());
  }

  /** What a result without findings says of sizes. */
  String assurance() {
    return fetcher == null
        ? "The fetch size is not checked; add --client-version and --consumer-config for that."
        : "No record within the broker's limit can block the job.";
  }

  List<Finding> judge(Cluster cluster, Map<String, TopicLimits> limits, List<PartitionState> states)
      throws IOException {
    List<Finding> findings = new ArrayList<>();
    if (fetcher != null) {
      List<LargeRecord> large =
          cluster.largeRecords(
              blockable(fetcher, limits, states), fetcher.fetchSize(), SCAN_MILLIS);
      findings.addAll(
          SizeRules.judge(fetcher, limits, Collections.emptyMap(), true, large, 0, settings)
              .findings());
    }
    if (producer != null) {
      long requestSize = Long.parseLong(producer.getOrDefault(REQUEST_SIZE, STOCK_REQUEST_SIZE));
      boolean compresses =
          !producer.getOrDefault("compression.type", "none").equalsIgnoreCase("none");
      for (Map.Entry<String, TopicLimits> topic : new TreeMap<>(limits).entrySet()) {
        if (fetcher == null) {
          findings.addAll(withoutConsumer(topic.getKey(), topic.getValue()));
        }
        findings.addAll(
            SizeChain.producerLinks(topic.getKey(), topic.getValue(), requestSize, compresses));
      }
    }
    findings.replaceAll(SizeCheck::withFlags);
    return findings;
  }

  private static List<Finding> withoutConsumer(String topic, TopicLimits limits) {
    if (limits.doubt().isEmpty()) {
      return SizeChain.brokerLinks(topic, limits);
    }
    String message =
        "The largest record that " + topic + " accepts is not known: " + limits.doubt() + ".";
    return Collections.singletonList(
        Finding.of(Code.LIMIT_UNKNOWN, topic, message)
            .fix("Give the limit with --fetch-limit.")
            .build());
  }

  /** Where to look for large records: in all that the job has yet to read. */
  private static Map<Partition, Long> blockable(
      Fetcher fetcher, Map<String, TopicLimits> limits, List<PartitionState> states) {
    Map<Partition, Long> from = new HashMap<>();
    for (PartitionState state : states) {
      TopicLimits known = limits.get(state.partition().topic());
      if (known != null && SizeRules.canBlock(fetcher, known) && state.waiting() > 0) {
        from.put(state.partition(), state.bounds().end() - state.waiting());
      }
    }
    return from;
  }

  /** The agent's settings for a limit do nothing here. */
  private static Finding withFlags(Finding finding) {
    if (finding.code() != Code.LIMIT_UNKNOWN) {
      return finding;
    }
    return finding.withFix(
        "Give --fetch-limit, or --zookeeper and --broker-config with a broker's server.properties.");
  }

  private static Fetcher fetcher(String version, @Nullable String path) {
    Matcher known = VERSION.matcher(version.trim());
    if (!known.matches()) {
      String takes = "--client-version takes a Kafka version such as 0.8.2, 0.10.0, 0.10.2 or 3.9";
      throw new CommandFailure(takes + ", not \"" + version + "\".");
    }
    Map<String, String> given = CheckOptions.properties(path);
    // The Scala consumers lived on until 1.1, and only they can do without bootstrap.servers.
    boolean scalaSettings =
        version.trim().matches("v?[01]\\b.*")
            && !given.containsKey("bootstrap.servers")
            && (given.containsKey("zookeeper.connect")
                || given.containsKey("metadata.broker.list"));
    boolean scala = known.group(1) != null || scalaSettings;
    Fetcher.Kind kind = scala ? Fetcher.Kind.SCALA_DIRECT : Fetcher.Kind.KAFKA_CONSUMER;
    Fetcher fetcher =
        new Fetcher(kind, given, known.group(1) != null || known.group(2) != null, true, 0, null);
    if (path != null) {
      requireSize(given, fetcher.property(), path);
    }
    return fetcher;
  }

  private static Map<String, String> producer(String path) {
    Map<String, String> given = CheckOptions.properties(path);
    requireSize(given, REQUEST_SIZE, path);
    return given;
  }

  private static void requireSize(Map<String, String> given, String property, String path) {
    if (given.isEmpty()) {
      throw new CommandFailure(path + " holds no properties.");
    }
    String size = given.get(property);
    if (size != null
        && (!size.matches("\\+?\\d{1,10}") || Long.parseLong(size) > Integer.MAX_VALUE)) {
      String seen = property + " in " + path + " is \"" + size + "\"";
      throw new CommandFailure(seen + ", which Kafka does not take for a number of bytes.");
    }
    // As in Spring's or Spark's own files. To judge the default instead would be a wrong answer.
    for (String name : given.keySet()) {
      if (size == null && name.endsWith(property)) {
        String seen = path + " sets " + name + ", but only Kafka's own names are read";
        throw new CommandFailure(seen + ": write it as " + property + ".");
      }
    }
  }
}
