package dev.rollcall.kafka;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.TopicLimits;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Takes each topic's limit from the first source that has it. */
@RequiredArgsConstructor
final class LimitSources {
  private final BrokerConfigs brokers;
  private final KafkaZooKeeper zooKeeper;
  private final Map<String, Long> lastLimits = new HashMap<>();

  Map<String, TopicLimits> read(
      Set<String> topics, Set<String> replicated, Settings settings, Deadline deadline) {
    Map<String, TopicLimits> limits = new HashMap<>();
    if (!topics.isEmpty()) {
      brokers.refresh(topics, deadline);
      zooKeeper.follow(settings);
      Reading reading = new Reading(settings);
      topics.forEach(topic -> limits.put(topic, reading.of(topic, replicated.contains(topic))));
    }
    limits.forEach((topic, known) -> lastLimits.put(topic, known.limit()));
    return limits;
  }

  boolean wasRead(String topic) {
    return lastLimits.containsKey(topic);
  }

  /** The limit as it was last read, or 0. */
  long lastLimit(String topic) {
    return lastLimits.getOrDefault(topic, 0L);
  }

  /** One pass over the sources, which reads the file and the brokers' overrides at most once. */
  private final class Reading {
    private final Settings settings;
    private Map<String, String> file = Collections.emptyMap();
    private String fileProblem = "";
    private @Nullable Map<String, String> brokerOverrides;
    private String zooKeeperProblem = "";

    Reading(Settings settings) {
      this.settings = settings;
      String path = settings.brokerConfig();
      try {
        if (path != null) {
          file = BrokerFile.read(path, brokers.cannotDescribe());
        }
      } catch (IOException unusable) {
        fileProblem = String.valueOf(unusable.getMessage());
      }
    }

    TopicLimits of(String topic, boolean replicated) {
      Map<String, String> described = brokers.topic(topic);
      Map<String, String> own = described.isEmpty() ? overrides(topic) : described;
      Map<String, String> shared =
          brokerOverrides == null ? Collections.emptyMap() : brokerOverrides;
      Map<String, Long> sources = new LinkedHashMap<>();
      sources.put("rollcall.fetch.limit", settings.fetchLimit());
      sources.put("the brokers", Configs.size(described, Configs.TOPIC_LIMIT));
      sources.put("the topic's settings in ZooKeeper", Configs.size(own, Configs.TOPIC_LIMIT));
      sources.put("the brokers' settings in ZooKeeper", Configs.size(shared, Configs.BROKER_LIMIT));
      sources.values().removeIf(size -> size == 0);
      // The file has only the default, which an override that could not be read would beat.
      String doubt = sources.isEmpty() ? zooKeeperProblem : "";
      sources.put(
          String.valueOf(settings.brokerConfig()), Configs.size(file, Configs.BROKER_LIMIT));
      Map.Entry<String, Long> first = sources.entrySet().iterator().next();
      Map<String, String> defaults = new HashMap<>(file);
      defaults.putAll(shared);
      boolean ownIsWhole =
          !described.isEmpty() || (zooKeeper.isKnown() && zooKeeperProblem.isEmpty());
      LogPolicy policy = new LogPolicy(own, ownIsWhole, defaults);
      boolean known = first.getValue() > 0;
      return new TopicLimits(
          first.getValue(),
          policy.cleanup(),
          policy.retention(),
          known ? first.getKey() : "",
          known ? doubt : whyUnknown(topic),
          replicated,
          new BrokerLimits(
              brokers.areOld(),
              brokerSize(Configs.REQUEST_SIZE),
              brokerSize(Configs.REPLICA_FETCH_SIZE),
              brokerSize(Configs.RESPONSE_SIZE)));
    }

    private Map<String, String> overrides(String topic) {
      if (zooKeeper.isKnown() && zooKeeperProblem.isEmpty()) {
        try {
          if (brokerOverrides == null) {
            brokerOverrides = zooKeeper.brokerOverrides();
          }
          return zooKeeper.topicOverrides(topic);
        } catch (IOException failure) {
          zooKeeperProblem = String.valueOf(failure.getMessage());
        }
      }
      return Collections.emptyMap();
    }

    private long brokerSize(String name) {
      long told = Configs.size(brokers.broker(), name);
      return told > 0 ? told : Configs.size(file, name);
    }

    private String whyUnknown(String topic) {
      StringJoiner why = new StringJoiner("; ").add(brokers.obstacle(topic));
      if (zooKeeper.isKnown()) {
        why.add(zooKeeperProblem.isEmpty() ? "ZooKeeper holds no override" : zooKeeperProblem);
      }
      return (fileProblem.isEmpty() ? why : why.add(fileProblem)).toString();
    }
  }
}
