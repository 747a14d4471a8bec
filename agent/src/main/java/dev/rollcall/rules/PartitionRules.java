package dev.rollcall.rules;

import dev.rollcall.settings.Settings;
import dev.rollcall.settings.Share;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells a stale list of partitions from a subset that is meant. Widening the second makes
 * duplicates, so where the two look alike it only reports.
 */
public final class PartitionRules {
  static final int MOST_FAILED_STARTS = 2;

  private PartitionRules() {}

  /** The partitions that nobody in this job reads, and that the user has not ruled out. */
  public static Set<Integer> missing(Supply supply, Settings settings) {
    Share share = settings.shareOf(supply.topic);
    // A share may have taken all that the job supplies.
    boolean idle = supply.held.isEmpty() && (share == null || !supply.style.canBeNarrowed());
    if (settings.excludes(supply.topic) || idle || supply.style.subscribes()) {
      return new TreeSet<>();
    }
    Set<Integer> missing = share == null ? supply.all() : share.among(supply.count);
    missing.removeIf(supply.held::contains);
    return missing;
  }

  /** What {@code repair} mode does about the missing partitions. */
  public static Reason judge(Supply supply, Settings settings) {
    if (!supply.style.isChangeable()) {
      return Reason.UNCHANGEABLE;
    }
    if (supply.caller == Caller.BOOKKEEPER || supply.caller == Caller.BLIND_BOOKKEEPER) {
      return Reason.KEEPS_BOOKS;
    }
    if (supply.refusal != null) {
      return supply.refusal;
    }
    if (settings.insistsOn(supply.topic)) {
      return Reason.NAMED;
    }
    boolean hasShare = settings.shareOf(supply.topic) != null;
    if (!hasShare && !supply.split.isEmpty()) {
      return Reason.OTHER_JOB;
    }
    if (!hasShare && supply.style.checkpointsAdded()) {
      return Reason.ONLY_IF_ASKED;
    }
    if (!hasShare && supply.caller == Caller.UNKNOWN_LIBRARY) {
      return Reason.UNKNOWN_LIBRARY;
    }
    if (supply.gapsWouldFail) {
      return Reason.COMPACTED;
    }
    Reason why = hasShare ? Reason.NAMED : byShape(supply);
    if (why.adds() && supply.failedStarts >= MOST_FAILED_STARTS) {
      return Reason.CRASH_LOOP;
    }
    // A share says whose the partitions are, but not that the ledger is this job's.
    return why.adds() && supply.evidence != null && (!hasShare || supply.evidence == Reason.RAN_ON)
        ? supply.evidence
        : why;
  }

  /** What {@code repair} mode does about partitions that would start at their end. */
  public static Reason judgeLate(Supply supply, Settings settings) {
    if (!supply.style.isChangeable()) {
      return Reason.UNCHANGEABLE;
    }
    boolean unsafe = supply.gapsWouldFail && !settings.insistsOn(supply.topic);
    return unsafe ? Reason.COMPACTED : Reason.STARTS_AT_END;
  }

  /** Whether a reader that assigns these has offsets for partitions 0 to k-1, and for no other. */
  public static boolean hasOffsetsForPrefix(Set<Integer> held, Set<Integer> withOffset) {
    return isPrefix(held) && isPrefix(withOffset);
  }

  private static Reason byShape(Supply supply) {
    if (!supply.style.readsInBatches()) {
      return Reason.ASSIGNED_BY_HAND;
    }
    // A store may have got a row for one added partition, and none yet for one before it.
    Set<Integer> ownOrAdded = new TreeSet<>(supply.own);
    ownOrAdded.addAll(supply.addedByDefault);
    return isPrefix(supply.own) || isPrefix(ownOrAdded) ? Reason.GREW_AT_END : Reason.LOOKS_SHARDED;
  }

  private static boolean isPrefix(Set<Integer> partitions) {
    return !partitions.isEmpty() && partitions.stream().allMatch(p -> p < partitions.size());
  }
}
