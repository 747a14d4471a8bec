package dev.rollcall.kafka;

import dev.rollcall.model.Cleanup;
import dev.rollcall.model.Retention;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a topic keeps, from its own settings and the brokers' defaults. */
final class LogPolicy {
  private final Map<String, String> own;
  private final boolean ownIsWhole;
  private final Map<String, String> defaults;

  /** Unless all of the topic's own settings could be read, one of them may beat a default. */
  LogPolicy(Map<String, String> own, boolean ownIsWhole, Map<String, String> defaults) {
    this.own = own;
    this.ownIsWhole = ownIsWhole;
    this.defaults = defaults;
  }

  Cleanup cleanup() {
    String policy = inForce(Configs.TOPIC_CLEANUP, Configs.BROKER_CLEANUP);
    if (policy == null) {
      // Where the brokers compact by default, that is the safer guess.
      boolean likely = names(defaults.getOrDefault(Configs.BROKER_CLEANUP, ""), "compact");
      return likely ? Cleanup.COMPACTED : Cleanup.UNKNOWN;
    }
    return names(policy, "compact") ? Cleanup.COMPACTED : Cleanup.NOT_COMPACTED;
  }

  Retention retention() {
    String policy = inForce(Configs.TOPIC_CLEANUP, Configs.BROKER_CLEANUP);
    if (policy != null && !names(policy, "delete")) {
      return Retention.FOR_EVER;
    }
    return new Retention(
        limit(inForce(Configs.TOPIC_RETENTION_MILLIS, Configs.BROKER_RETENTION_MILLIS)),
        limit(inForce(Configs.TOPIC_RETENTION_BYTES, Configs.BROKER_RETENTION_BYTES)));
  }

  private @Nullable String inForce(String ofTopic, String ofBroker) {
    return own.getOrDefault(ofTopic, ownIsWhole ? defaults.get(ofBroker) : null);
  }

  private static boolean names(String policies, String policy) {
    return policies.toLowerCase(Locale.ROOT).contains(policy);
  }

  private static OptionalLong limit(@Nullable String text) {
    try {
      long value = Long.parseLong(text == null ? "" : text.trim());
      return OptionalLong.of(value < 0 ? Retention.UNLIMITED : value);
    } catch (NumberFormatException absentOrNoNumber) {
      return OptionalLong.empty();
    }
  }
}
