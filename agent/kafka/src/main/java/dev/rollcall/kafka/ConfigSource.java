package dev.rollcall.kafka;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A way to send DescribeConfigs. Its answers hold only the settings that {@link Configs} names. */
interface ConfigSource {
  Answer topicConfigs(Set<String> topics, Deadline deadline) throws IOException;

  /** The settings of one of the brokers. */
  Map<String, String> brokerConfig(Deadline deadline) throws IOException;

  /** A value that changes with each new connection, and so shows a broker's restart. */
  Object connections() throws IOException;

  /** What was asked for and is in neither of these does not exist. */
  final class Answer {
    final Map<String, Map<String, String>> configs = new HashMap<>();
    final Set<String> denied = new HashSet<>();
  }
}
