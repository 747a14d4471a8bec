package dev.rollcall.model;

import java.util.Set;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** A topic's partitions, which are numbered from 0. */
@RequiredArgsConstructor
@ToString
public final class TopicLayout {
  @Getter private final int count;
  private final Set<Integer> leaderless;

  /** What tells this topic from an earlier one of the same name, where the cluster has that. */
  @Getter private final @Nullable String id;

  public boolean hasLeader(int partition) {
    return partition < count && !leaderless.contains(partition);
  }

  /** Whether the topic was deleted and made again since that layout. */
  public boolean replaces(TopicLayout earlier) {
    return count < earlier.count || (id != null && earlier.id != null && !id.equals(earlier.id));
  }
}
