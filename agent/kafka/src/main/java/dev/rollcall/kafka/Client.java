package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One way to ask the brokers. It connects on first use, and again after {@link #close()}. */
interface Client {
  /** Kafka's stand-ins for a time, which ask for a log's two ends. */
  long START = -2;

  long END = -1;

  /** Those of the topics that exist. */
  Map<String, TopicMetadata> describe(Set<String> topics, Deadline deadline) throws IOException;

  Set<String> topicNames(Deadline deadline) throws IOException;

  /** One end of each partition. The leaders come from {@link #describe}. */
  Map<Partition, Long> offsets(Map<Address, List<Partition>> byLeader, long end, Deadline deadline)
      throws IOException;

  Map<Partition, Long> commits(String group, Set<Partition> partitions, Deadline deadline)
      throws IOException;

  /** Addresses at which to reach the cluster. */
  List<Address> seeds() throws IOException;

  void close();
}
