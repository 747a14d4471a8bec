package dev.rollcall.cluster;

import dev.rollcall.model.TopicLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A topic's metadata: its layout, and who leads each partition. */
final class TopicMetadata {
  private final Map<Integer, Address> leaders = new HashMap<>();
  private final @Nullable String id;
  private int count;
  private boolean replicated;

  TopicMetadata(@Nullable String id) {
    this.id = id;
  }

  void add(int partition, @Nullable Address leader, int replicas) {
    count = Math.max(count, partition + 1);
    replicated |= replicas > 1;
    if (leader != null) {
      leaders.put(partition, leader);
    }
  }

  @Nullable Address leader(int partition) {
    return leaders.get(partition);
  }

  boolean isReplicated() {
    return replicated;
  }

  @Nullable String id() {
    return id;
  }

  TopicLayout layout() {
    Set<Integer> leaderless = new HashSet<>();
    for (int partition = 0; partition < count; partition++) {
      if (!leaders.containsKey(partition)) {
        leaderless.add(partition);
      }
    }
    return new TopicLayout(count, leaderless, id);
  }
}
