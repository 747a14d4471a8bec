package dev.rollcall.kafka;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The broker and topic properties that Rollcall reads. */
final class Configs {
  static final String TOPIC_LIMIT = "max.message.bytes";
  static final String TOPIC_CLEANUP = "cleanup.policy";
  static final String TOPIC_RETENTION_MILLIS = "retention.ms";
  static final String TOPIC_RETENTION_BYTES = "retention.bytes";
  static final String BROKER_LIMIT = "message.max.bytes";
  static final String BROKER_CLEANUP = "log.cleanup.policy";
  static final String BROKER_RETENTION_MILLIS = "log.retention.ms";
  static final String BROKER_RETENTION_BYTES = "log.retention.bytes";
  static final String REQUEST_SIZE = "socket.request.max.bytes";
  static final String REPLICA_FETCH_SIZE = "replica.fetch.max.bytes";
  static final String RESPONSE_SIZE = "fetch.max.bytes";

  private static final List<String> ALL =
      Arrays.asList(
          TOPIC_LIMIT,
          TOPIC_CLEANUP,
          TOPIC_RETENTION_MILLIS,
          TOPIC_RETENTION_BYTES,
          BROKER_LIMIT,
          BROKER_CLEANUP,
          BROKER_RETENTION_MILLIS,
          BROKER_RETENTION_BYTES,
          REQUEST_SIZE,
          REPLICA_FETCH_SIZE,
          RESPONSE_SIZE);

  private Configs() {}

  static boolean isOfInterest(String name) {
    return ALL.contains(name);
  }

  /** A size as Kafka reads it, or 0 if it is absent or no size. */
  static long size(Map<String, String> config, String name) {
    String value = config.getOrDefault(name, "").trim();
    return value.matches("\\+?\\d{1,18}") ? Long.parseLong(value) : 0;
  }
}
