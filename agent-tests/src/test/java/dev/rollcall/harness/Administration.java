package dev.rollcall.harness;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/** What an operator does to a cluster. Replicas are broker ids by partition, the leader first. */
public interface Administration {
  void createTopic(
      String topic, SortedMap<Integer, List<Integer>> replicas, Map<String, String> config);

  void addPartitions(String topic, SortedMap<Integer, List<Integer>> replicas);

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
