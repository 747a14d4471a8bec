package dev.rollcall.kafka;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What the brokers themselves tell of their limits. */
@RequiredArgsConstructor
final class BrokerConfigs {
  private static final String TOO_OLD = "brokers older than 0.11 do not tell it";

  /** How they are asked. An admin client would flood the log of a broker before 0.10. */
  enum Access {
    ADMIN,
    PLAIN,
    NONE
  }

  private final Access access;
  private final Admin admin;
  private final PlainConfigs plain;
  private final Client client;
  private final BrokerVersions versions;
  private final Failures failures;
  private final Map<String, Map<String, String>> topics = new HashMap<>();
  private final Map<String, String> obstacles = new HashMap<>();
  @Getter private Map<String, String> broker = Collections.emptyMap();
  private @Nullable Object connectionsAtLastRead;
  private @Nullable Boolean old;

  /** Older than 0.11. */
  @Getter private boolean cannotDescribe;

  /** Asks again. Where that fails, the last answer stands, so that findings do not flicker. */
  void refresh(Set<String> names, Deadline deadline) {
    String obstacle;
    try {
      obstacle = prepare(deadline);
      if (obstacle == null) {
        describe(names, deadline);
        return;
      }
    } catch (IOException | RuntimeException | LinkageError failure) {
      admin.close();
      cannotDescribe = Failures.is(failure, "UnsupportedVersionException");
      obstacle = cannotDescribe ? TOO_OLD : failures.clause(failure);
    }
    for (String name : names) {
      obstacles.put(name, obstacle);
    }
  }

  /** The topic's effective settings, or none. */
  Map<String, String> topic(String name) {
    return topics.getOrDefault(name, Collections.emptyMap());
  }

  /** Why {@link #topic} has none. */
  String obstacle(String name) {
    return obstacles.getOrDefault(name, "the brokers do not tell it");
  }

  /** Older than 0.10.1. */
  boolean areOld() {
    return Boolean.TRUE.equals(old);
  }

  /** Returns why DescribeConfigs cannot be sent, or null if it can. */
  private @Nullable String prepare(Deadline deadline) throws IOException {
    if (access == Access.NONE) {
      return "the brokers cannot safely be asked through a secured 0.9 client";
    }
    if (access == Access.PLAIN) {
      versions.learn(client, deadline);
      old = versions.isOld();
      cannotDescribe = !versions.describesConfigs();
    } else if (old == null) {
      old = admin.brokersAreOld(deadline);
      cannotDescribe = old;
    }
    return cannotDescribe ? TOO_OLD : null;
  }

  private void describe(Set<String> names, Deadline deadline) throws IOException {
    ConfigSource source = access == Access.PLAIN ? plain : admin;
    ConfigSource.Answer answer = source.topicConfigs(names, deadline);
    topics.putAll(answer.configs);
    for (String name : names) {
      if (answer.denied.contains(name)) {
        obstacles.put(name, "this login lacks the DESCRIBE_CONFIGS right on the topic");
      } else if (!answer.configs.containsKey(name)) {
        topics.remove(name);
        obstacles.put(name, "the topic does not exist");
      }
    }
    if (!source.connections().equals(connectionsAtLastRead)) {
      // Not at each check: these change only with a restart, and most logins may not see them.
      Quietly.run(() -> broker = source.brokerConfig(deadline));
      connectionsAtLastRead = source.connections();
    }
  }
}
