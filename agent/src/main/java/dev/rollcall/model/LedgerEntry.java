package dev.rollcall.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What is remembered of one job and one topic. It is immutable. */
public final class LedgerEntry {
  /** Stands for an offset that is not known. */
  public static final long NO_OFFSET = -1;

  private final int count;
  private final @Nullable String topicId;
  private final boolean whole;
  private final SortedMap<Integer, Long> own;
  private final SortedMap<Integer, Long> added;
  private final SortedSet<Integer> catchingUp;
  private final int failedStarts;
  private final long recordSize;

  /** Takes the values in the order of their accessors below, and copies the collections. */
  public LedgerEntry(
      int count,
      @Nullable String topicId,
      boolean whole,
      Map<Integer, Long> own,
      Map<Integer, Long> added,
      Set<Integer> catchingUp,
      int failedStarts,
      long recordSize) {
    this.count = count;
    this.topicId = topicId;
    this.whole = whole;
    this.own = Collections.unmodifiableSortedMap(new TreeMap<>(own));
    this.added = Collections.unmodifiableSortedMap(new TreeMap<>(added));
    this.catchingUp = Collections.unmodifiableSortedSet(new TreeSet<>(catchingUp));
    this.failedStarts = failedStarts;
    this.recordSize = recordSize;
  }

  /** How many partitions the topic was seen to have. */
  public int count() {
    return count;
  }

  public @Nullable String topicId() {
    return topicId;
  }

  /** Whether the job was seen to read every partition that the topic then had. */
  public boolean whole() {
    return whole;
  }

  /** The job's own partitions, each with the offset that it was processed up to. */
  public SortedMap<Integer, Long> own() {
    return own;
  }

  /** The partitions that the agent added, each with the offset that it was processed up to. */
  public SortedMap<Integer, Long> added() {
    return added;
  }

  /** Partitions that were added at some time and whose backlog is not yet read. */
  public SortedSet<Integer> catchingUp() {
    return catchingUp;
  }

  /** How many starts in a row ended before a batch with added partitions had succeeded. */
  public int failedStarts() {
    return failedStarts;
  }

  /** The fetch size that the largest record seen to block the job needs, or 0. */
  public long recordSize() {
    return recordSize;
  }

  private List<Object> values() {
    return Arrays.asList(
        count,
        Optional.ofNullable(topicId),
        whole,
        own,
        added,
        catchingUp,
        failedStarts,
        recordSize);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LedgerEntry && values().equals(((LedgerEntry) other).values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  @Override
  public String toString() {
    return values().toString();
  }
}
