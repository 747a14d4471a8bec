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
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/** What is remembered of one job and one topic. It is immutable. */
@Value
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public class LedgerEntry {
  /** Stands for an offset that is not known. */
  public static final long NO_OFFSET = -1;

  /** How many partitions the topic was seen to have. */
  int count;

  @Nullable String topicId;

  /** The job's own partitions, each with the offset that it was processed up to. */
  @With SortedMap<Integer, Long> own;

  /** The partitions that the agent added, each with the offset that it was processed up to. */
  @With SortedMap<Integer, Long> added;

  /** Partitions that were added at some time and whose backlog is not yet read. */
  SortedSet<Integer> catchingUp;

  /** How many starts in a row ended before a batch with added partitions had succeeded. */
  int failedStarts;

  /** The fetch size that the largest record seen to block the job needs, or 0. */
  long recordSize;

  /** What became of the offsets, in this run and earlier ones. */
  @With OffsetHistory account;

  /** The partitions that the job has ever listed itself. */
  @With SortedSet<Integer> listed;

  /** Whether partitions were added with no setting that asked for it. */
  @With boolean addedByDefault;

  @With Boundaries boundaries;

  /** The entry of a reader that keeps only its account: a sibling, or a job that names ranges. */
  public static LedgerEntry ofAccount(@Nullable String topicId, OffsetHistory account) {
    return new LedgerEntry(
            0,
            topicId,
            Collections.emptyMap(),
            Collections.emptyMap(),
            Collections.emptySet(),
            0,
            0)
        .withAccount(account);
  }

  /** Whether no more than its topic id and its account are known. */
  public boolean isAccountOnly() {
    return count == 0;
  }

  /** Takes the values in the order of the fields, and copies the collections. */
  public LedgerEntry(
      int count,
      @Nullable String topicId,
      Map<Integer, Long> own,
      Map<Integer, Long> added,
      Set<Integer> catchingUp,
      int failedStarts,
      long recordSize) {
    this(
        count,
        topicId,
        Collections.unmodifiableSortedMap(new TreeMap<>(own)),
        Collections.unmodifiableSortedMap(new TreeMap<>(added)),
        Collections.unmodifiableSortedSet(new TreeSet<>(catchingUp)),
        failedStarts,
        recordSize,
        new OffsetHistory(),
        Collections.unmodifiableSortedSet(new TreeSet<>(own.keySet())),
        false,
        Boundaries.NONE);
  }
}
