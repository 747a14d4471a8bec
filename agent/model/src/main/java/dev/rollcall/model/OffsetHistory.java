package dev.rollcall.model;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What became of one topic's offsets. */
public final class OffsetHistory {
  private final Map<OffsetOutcome, TopicRanges> byOutcome = new EnumMap<>(OffsetOutcome.class);

  public OffsetHistory() {
    clear();
  }

  public TopicRanges of(OffsetOutcome outcome) {
    return Objects.requireNonNull(byOutcome.get(outcome));
  }

  public Ranges of(OffsetOutcome outcome, int partition) {
    return of(outcome).of(partition);
  }

  /** The outcomes that some offset has. */
  public Map<OffsetOutcome, TopicRanges> outcomes() {
    Map<OffsetOutcome, TopicRanges> some = new EnumMap<>(byOutcome);
    some.values().removeIf(TopicRanges::isEmpty);
    return some;
  }

  public OffsetHistory put(OffsetOutcome outcome, TopicRanges ranges) {
    byOutcome.put(outcome, ranges);
    return this;
  }

  public void clear() {
    for (OffsetOutcome outcome : OffsetOutcome.values()) {
      put(outcome, new TopicRanges());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OffsetHistory && byOutcome.equals(((OffsetHistory) other).byOutcome);
  }

  @Override
  public int hashCode() {
    return byOutcome.hashCode();
  }

  @Override
  public String toString() {
    return outcomes().toString();
  }
}
