package dev.rollcall.harness;

import java.util.List;
import java.util.Map;

/**
 * A running Kafka broker on loopback, or a cluster of them. Only a scenario's private one may be
 * stopped.
 */
public interface Broker extends AutoCloseable {
  BrokerStack stack();

  int id();

  /** The brokers that a new partition with this number is put on, its leader first. */
  default List<Integer> replicas(int partition) {
    return List.of(id());
  }

  String bootstrapServers();

  /** Fails on a broker that has none. */
  ZooKeeper zooKeeper();

  Administration admin();

  /** Kills the broker and keeps its data. */
  void stop();

  /** Starts it again at the same address. */
  void start();

  /** From now on it accepts connections and answers nothing. */
  void freeze();

  void thaw();

  @Override
  void close();

  /** A new topic, named by the prefix and a number that no other scenario has. */
  default Topic createTopic(String prefix, int partitions) {
    return createTopic(prefix, partitions, Map.of());
  }

  default Topic createTopic(String prefix, int partitions, Map<String, String> config) {
    return new Topic(this, prefix, partitions, config);
  }
}
