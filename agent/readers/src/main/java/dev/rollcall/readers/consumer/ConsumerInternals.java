package dev.rollcall.readers.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The things that a consumer's public methods do not offer. */
final class ConsumerInternals {
  private static final String FETCH_SIZE = "fetchSize";

  private ConsumerInternals() {}

  /** The positions that are known. {@code position()} would block on the network for the rest. */
  static Map<Partition, Long> positions(
      Object consumer, Collection<Partition> of, TopicPartitions keys) {
    Object state = subscriptionsOf(consumer);
    Map<Partition, Long> positions = new HashMap<>();
    for (Partition partition : of) {
      Object key = keys.write(partition);
      boolean assigned = (Boolean) Reflect.call(state, "isAssigned", key);
      // Client 0.9.0.0 has another name for it.
      String method = Reflect.canCall(state, "position", key) ? "position" : "consumed";
      Object position = assigned ? Reflect.callOrNull(state, method, key) : null;
      if (position != null) {
        positions.put(
            partition,
            (Long) (position instanceof Long ? position : Reflect.get(position, "offset")));
      }
    }
    return positions;
  }

  static Object subscriptionsOf(Object consumer) {
    return Reflect.get(implementation(consumer), "subscriptions");
  }

  /** From the consumer's own metadata. {@code partitionsFor()} could block, or create a topic. */
  static Map<String, Integer> topicSizes(Object consumer) {
    Object cluster = Reflect.call(Reflect.get(implementation(consumer), "metadata"), "fetch");
    Map<String, Integer> sizes = new HashMap<>();
    for (Object topic : (Collection<?>) Reflect.call(cluster, "topics")) {
      sizes.put(
          (String) topic, ((List<?>) Reflect.call(cluster, "partitionsForTopic", topic)).size());
    }
    sizes.values().removeIf(size -> size == 0);
    return sizes;
  }

  /** A poll's result by partition. Its public methods allocate even when it is empty. */
  static Map<?, ?> recordsOf(Object consumerRecords) {
    return (Map<?, ?>) Reflect.get(consumerRecords, "records");
  }

  static boolean isPaused(Object consumer, Object key) {
    return (Boolean) Reflect.call(subscriptionsOf(consumer), "isPaused", key);
  }

  static void dropFetched(Object consumer, Set<Partition> partitions) {
    Object fetcher = Reflect.get(implementation(consumer), "fetcher");
    Object buffer =
        Reflect.hasField(fetcher, "fetchBuffer") ? Reflect.get(fetcher, "fetchBuffer") : fetcher;
    ((Collection<?>) Reflect.get(buffer, "completedFetches"))
        .removeIf(
            fetch -> partitions.contains(TopicPartitions.read(Reflect.get(fetch, "partition"))));
  }

  /** The field came with client 0.11. */
  static boolean isOlderThanTransactions(Object consumer) {
    Object owner = fetchSizeOwner(consumer);
    return owner != null && !Reflect.hasField(owner, "isolationLevel");
  }

  static boolean canSetFetchSize(Object consumer) {
    return fetchSizeOwner(consumer) != null;
  }

  static void setFetchSize(Object consumer, int bytes) {
    Reflect.set(Objects.requireNonNull(fetchSizeOwner(consumer)), FETCH_SIZE, bytes);
  }

  /** Null for the consumer of the new group protocol, which fetches on a thread of its own. */
  private static @Nullable Object fetchSizeOwner(Object consumer) {
    Object implementation = implementation(consumer);
    if (!Reflect.hasField(implementation, "fetcher")) {
      return null;
    }
    Object fetcher = Reflect.get(implementation, "fetcher");
    Object owner =
        Reflect.hasField(fetcher, "fetchConfig") ? Reflect.get(fetcher, "fetchConfig") : fetcher;
    return Reflect.hasField(owner, FETCH_SIZE) ? owner : null;
  }

  /** From 3.7 on, {@code KafkaConsumer} only hands over. */
  private static Object implementation(Object consumer) {
    return Reflect.hasField(consumer, "delegate") ? Reflect.get(consumer, "delegate") : consumer;
  }
}
