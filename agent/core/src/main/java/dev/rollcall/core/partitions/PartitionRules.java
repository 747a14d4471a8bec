package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.step.Reason;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Tells a stale list of partitions from a subset that is meant. Widening the second makes
 * duplicates, so where the two look alike it only reports.
 */
public final class PartitionRules {
  static final int MAX_FAILED_STARTS = 2;

  private PartitionRules() {}

  /** The partitions that nobody in this job reads, and that the user has not ruled out. */
  public static IntStream missing(TopicAssignment assignment, Settings settings) {
    Share share = settings.shareOf(assignment.topic);
    // A share may have taken all that the job supplies.
    boolean idle =
        assignment.held.isEmpty() && (share == null || !assignment.readerType.canBeNarrowed());
    if (settings.excludes(assignment.topic) || idle || assignment.readerType.subscribes()) {
      return IntStream.empty();
    }
    return IntStream.range(0, assignment.count)
        .filter(
            number ->
                !assignment.held.contains(number) && (share == null || share.contains(number)));
  }

  /** What {@code repair} mode does about the missing partitions. */
  public static Reason judge(TopicAssignment assignment, Settings settings) {
    if (!assignment.readerType.isChangeable()) {
      return Reason.UNCHANGEABLE;
    }
    if (assignment.caller == Caller.SELF_DISCOVERING
        || assignment.caller == Caller.FIXED_LIST_LIBRARY) {
      return Reason.LIBRARY_ASSIGNS;
    }
    if (assignment.refusal != null) {
      return assignment.refusal;
    }
    if (settings.insistsOn(assignment.topic)) {
      return Reason.NAMED;
    }
    boolean hasShare = settings.shareOf(assignment.topic) != null;
    if (!hasShare && !assignment.split.isEmpty()) {
      return Reason.OTHER_JOB;
    }
    if (!hasShare && assignment.readerType.checkpointsAdded()) {
      return Reason.ONLY_IF_ASKED;
    }
    if (!hasShare && assignment.caller == Caller.UNKNOWN_LIBRARY) {
      return Reason.UNKNOWN_LIBRARY;
    }
    if (assignment.gapsWouldFail) {
      return Reason.COMPACTED;
    }
    Reason why = hasShare ? Reason.NAMED : byShape(assignment);
    if (why.adds() && assignment.failedStarts >= MAX_FAILED_STARTS) {
      return Reason.CRASH_LOOP;
    }
    // A share overrides all evidence but RAN_ON, which may mean that the entry is another job's.
    return why.adds()
            && assignment.evidence != null
            && (!hasShare || assignment.evidence == Reason.RAN_ON)
        ? assignment.evidence
        : why;
  }

  /** What {@code repair} mode does about partitions that would start at their end. */
  public static Reason judgeLate(TopicAssignment assignment, Settings settings) {
    if (!assignment.readerType.isChangeable()) {
      return Reason.UNCHANGEABLE;
    }
    if (assignment.gapsWouldFail && !settings.insistsOn(assignment.topic)) {
      return Reason.COMPACTED;
    }
    return needsLedger(assignment, settings) ? Reason.NO_LASTING_LEDGER : Reason.STARTS_AT_END;
  }

  /** Whether nothing new may be read, since the next start would not know of it. */
  static boolean needsLedger(TopicAssignment assignment, Settings settings) {
    return assignment.lacksLastingLedger && !settings.insistsOn(assignment.topic);
  }

  /** Whether a reader that assigns these has offsets for partitions 0 to k-1, and for no other. */
  public static boolean hasOffsetsForPrefix(Set<Integer> held, Set<Integer> withOffset) {
    return isPrefix(held) && isPrefix(withOffset);
  }

  private static Reason byShape(TopicAssignment assignment) {
    if (!assignment.readerType.readsInBatches()) {
      return Reason.ASSIGNED_BY_HAND;
    }
    // A store may have got a row for one added partition, and none yet for one before it.
    Set<Integer> ownOrAdded = new TreeSet<>(assignment.own);
    ownOrAdded.addAll(assignment.addedByDefault);
    return isPrefix(assignment.own) || isPrefix(ownOrAdded)
        ? Reason.GREW_AT_END
        : Reason.LOOKS_SHARDED;
  }

  private static boolean isPrefix(Set<Integer> partitions) {
    return !partitions.isEmpty() && partitions.stream().allMatch(p -> p < partitions.size());
  }
}
