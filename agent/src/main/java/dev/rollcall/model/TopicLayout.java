package dev.rollcall.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A topic's partitions, which are numbered from 0. */
public final class TopicLayout {
  private final int count;
  private final Set<Integer> leaderless;
  private final @Nullable String id;

  public TopicLayout(int count, Set<Integer> leaderless, @Nullable String id) {
    this.count = count;
    this.leaderless = leaderless;
    this.id = id;
  }

  public int count() {
    return count;
  }

  public boolean hasLeader(int partition) {
    return partition < count && !leaderless.contains(partition);
  }

  /** What tells this topic from an earlier one of the same name, where the cluster has that. */
  public @Nullable String id() {
    return id;
  }
}
