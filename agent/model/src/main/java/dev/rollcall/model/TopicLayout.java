package dev.rollcall.model;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** A topic's partitions, which are numbered from 0. */
@RequiredArgsConstructor
@ToString
public final class TopicLayout {
  @Getter private final int count;

  /** What tells this topic from an earlier one of the same name, where the cluster has that. */
  @Getter private final @Nullable String id;

  /** Whether its id shows that the topic was deleted and made again since that layout. */
  public boolean replaces(TopicLayout earlier) {
    return id != null && earlier.id != null && !id.equals(earlier.id);
  }

  /** Whether it is the same topic with fewer partitions, which only a stale answer can show. */
  public boolean lagsBehind(@Nullable TopicLayout other) {
    return other != null && id != null && id.equals(other.id) && count < other.count;
  }
}
