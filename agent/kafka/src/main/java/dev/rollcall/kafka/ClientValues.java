package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the metadata objects of any version of kafka-clients. */
final class ClientValues {
  private ClientValues() {}

  /** From a list of {@code PartitionInfo} or of {@code TopicPartitionInfo}. */
  static TopicMetadata view(@Nullable String topicId, Object partitions) {
    TopicMetadata view = new TopicMetadata(topicId);
    for (Object info : (Collection<?>) partitions) {
      Object replicas = Reflect.call(info, "replicas");
      view.add(
          (Integer) Reflect.call(info, "partition"),
          address(Reflect.callOrNull(info, "leader")),
          replicas instanceof Collection
              ? ((Collection<?>) replicas).size()
              : Array.getLength(replicas));
    }
    return view;
  }

  /** Versions differ in whether "no leader" is null or a node without a port. */
  static @Nullable Address address(@Nullable Object node) {
    if (node == null || (Integer) Reflect.call(node, "port") < 0) {
      return null;
    }
    return new Address(Reflect.call(node, "host").toString(), (Integer) Reflect.call(node, "port"));
  }

  static List<Object> topicPartitions(KafkaClasses classes, Collection<Partition> partitions) {
    TopicPartitions theirs = new TopicPartitions(classes.type("common.TopicPartition"));
    return partitions.stream().map(theirs::write).collect(Collectors.toList());
  }
}
