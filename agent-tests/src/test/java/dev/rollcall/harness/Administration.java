package dev.rollcall.harness;

import java.util.Map;
import java.util.Set;

/** What an operator does to a cluster. Each partition has one replica, on the broker given. */
public interface Administration {
  void createTopic(String topic, int partitions, int broker, Map<String, String> config);

  void addPartitions(String topic, int from, int to, int broker);

  /** Takes all of the topic's overrides, the unchanged ones too. */
  void configure(String topic, Map<String, String> config);

  void deleteTopic(String topic);

  void deleteRecords(String topic, int partition, long before, long end);

  Set<String> topics();

  /** Before Kafka 1.0, only the groups in ZooKeeper. */
  Set<String> groups();

  /** By partition. Before Kafka 1.0, only the commits in ZooKeeper. */
  Map<Integer, Long> committed(String group, String topic);
}
