package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The two things that a consumer's public methods do not offer. */
final class ConsumerInternals {
  private static final String FETCH_SIZE = "fetchSize";

  private ConsumerInternals() {}

  /** The positions that are known. {@code position()} would block on the network for the rest. */
  static Map<Partition, Long> positions(
      Object consumer, Collection<Partition> of, TopicPartitions keys) {
    Object state = Reflect.get(implementation(consumer), "subscriptions");
    Map<Partition, Long> positions = new HashMap<>();
    for (Partition partition : of) {
      Object key = keys.write(partition);
      boolean assigned = (Boolean) Reflect.call(state, "isAssigned", key);
      Object position = assigned ? Reflect.callOrNull(state, "position", key) : null;
      if (position != null) {
        positions.put(
            partition,
            (Long) (position instanceof Long ? position : Reflect.get(position, "offset")));
      }
    }
    return positions;
  }

  static boolean canSetFetchSize(Object consumer) {
    return fetchSizeOwner(consumer) != null;
  }

  /** The topics, and so the limit, are known only after the consumer has read its settings. */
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
