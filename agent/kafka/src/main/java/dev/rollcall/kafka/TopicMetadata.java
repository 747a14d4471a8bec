package dev.rollcall.kafka;

import java.util.HashMap;
import java.util.Map;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** A topic's metadata: its layout, and who leads each partition. */
@RequiredArgsConstructor
final class TopicMetadata {
  private final Map<Integer, Address> leaders = new HashMap<>();
  @Getter private final @Nullable String id;
  @Getter private int count;
  @Getter private boolean isReplicated;

  void add(int partition, @Nullable Address leader, int replicas) {
    count = Math.max(count, partition + 1);
    isReplicated |= replicas > 1;
    if (leader != null) {
      leaders.put(partition, leader);
    }
  }

  @Nullable Address leader(int partition) {
    return leaders.get(partition);
  }
}
