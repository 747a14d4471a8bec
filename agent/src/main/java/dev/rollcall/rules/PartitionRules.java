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
    boolean named = settings.insistsOn(supply.topic);
    // A setting gets one new try at each start.
    if (supply.refusal != null && !(named && supply.refusal == Reason.REFUSED_EARLIER)) {
      return supply.refusal;
    }
    if (named) {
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
    return why.adds() && supply.failedStarts >= MOST_FAILED_STARTS ? Reason.CRASH_LOOP : why;
  }

  /** What {@code repair} mode does about partitions that would start at their end. */
  public static Reason judgeLate(Supply supply, Settings settings) {
    if (!supply.style.isChangeable()) {
      return Reason.UNCHANGEABLE;
    }
    boolean unsafe = supply.gapsWouldFail && !settings.insistsOn(supply.topic);
    return unsafe ? Reason.COMPACTED : Reason.STARTS_AT_END;
  }

  /**
   * The lowest partition that is newer than the job's knowledge of the topic: the one after its
   * offsets if those cover 0..k-1, and else the count seen earlier. A missing commit alone proves
   * nothing, since an old idle partition has none either.
   */
  public static int firstNew(Style style, Set<Integer> held, Set<Integer> withOffset, int seen) {
    boolean holdsAllItKnows = style.subscribes() || isPrefix(held);
    return holdsAllItKnows && isPrefix(withOffset) ? Math.min(withOffset.size(), seen) : seen;
  }

  private static Reason byShape(Supply supply) {
    if (supply.seenWhole) {
      return Reason.SEEN_WHOLE;
    }
    if (!supply.style.readsInBatches()) {
      return Reason.ASSIGNED_BY_HAND;
    }
    return isPrefix(supply.held) ? Reason.GREW_AT_END : Reason.LOOKS_SHARDED;
  }

  private static boolean isPrefix(Set<Integer> partitions) {
    return !partitions.isEmpty() && partitions.stream().allMatch(p -> p < partitions.size());
  }
}
