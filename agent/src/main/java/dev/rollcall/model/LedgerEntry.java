package dev.rollcall.model;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** What is remembered of one job and one topic. It is immutable. */
@Getter
@EqualsAndHashCode
@ToString
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public final class LedgerEntry {
  /** Stands for an offset that is not known. */
  public static final long NO_OFFSET = -1;

  /** How many partitions the topic was seen to have. */
  private final int count;

  private final @Nullable String topicId;

  /** Whether the job was seen to read every partition that the topic then had. */
  private final boolean whole;

  /** The job's own partitions, each with the offset that it was processed up to. */
  private final SortedMap<Integer, Long> own;

  /** The partitions that the agent added, each with the offset that it was processed up to. */
  private final SortedMap<Integer, Long> added;

  /** Partitions that were added at some time and whose backlog is not yet read. */
  private final SortedSet<Integer> catchingUp;

  /** How many starts in a row ended before a batch with added partitions had succeeded. */
  private final int failedStarts;

  /** The fetch size that the largest record seen to block the job needs, or 0. */
  private final long recordSize;

  /** What became of the offsets, in this run and earlier ones. */
  private final Map<Fate, SortedMap<Integer, Ranges>> account;

  /** Whether the job did not go along with a partition that was added. */
  private final boolean refused;

  /** Takes the values in the order of the fields, and copies the collections. */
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
    this.account = Collections.emptyMap();
    this.refused = false;
  }

  public SortedMap<Integer, Ranges> ranges(Fate fate) {
    return account.getOrDefault(fate, Collections.emptySortedMap());
  }

  /** The account must not change afterwards. */
  public LedgerEntry with(Map<Fate, SortedMap<Integer, Ranges>> observed, boolean wasRefused) {
    return new LedgerEntry(
        count,
        topicId,
        whole,
        own,
        added,
        catchingUp,
        failedStarts,
        recordSize,
        observed,
        wasRefused);
  }
}
