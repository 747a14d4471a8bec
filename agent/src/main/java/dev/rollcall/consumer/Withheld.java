package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.TopicPartitions;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps partitions outside a share out of commits. They stay assigned, so their positions would
 * overwrite the commits of the job in the same group that reads them.
 */
public final class Withheld {
  /** By the consumer's {@code SubscriptionState}, which a thread of the client's may ask. */
  private final Map<Object, Set<Partition>> bySubscriptions =
      Collections.synchronizedMap(new WeakHashMap<>());

  void follow(Object consumer, Assignment assignment) {
    bySubscriptions.put(ConsumerInternals.subscriptionsOf(consumer), assignment.withheld);
  }

  /** The positions that auto-commit, or a commit without arguments, is about to store. */
  public @Nullable Object consumed(Object subscriptions, @Nullable Object offsets) {
    return without(offsets, bySubscriptions.getOrDefault(subscriptions, Collections.emptySet()));
  }

  /** A copy, if there is anything to leave out. */
  static @Nullable Object without(@Nullable Object offsets, Set<Partition> withheld) {
    if (offsets == null || withheld.isEmpty()) {
      return offsets;
    }
    Map<?, ?> kept = new LinkedHashMap<>((Map<?, ?>) offsets);
    kept.keySet().removeIf(key -> withheld.contains(TopicPartitions.read(key)));
    return kept;
  }
}
