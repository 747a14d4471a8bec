package dev.rollcall.core.starts;

import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;

/** Which of a topic's partitions are newer than the job's knowledge of it, by their count. */
final class NewPartitions {
  /** Those that the job assigned beyond the run of partitions from 0 that it had offsets for. */
  private final Set<Integer> beyondOffsets = new HashSet<>();

  /** Partitions from this one up are new. */
  private int seenCount = Integer.MAX_VALUE;

  private boolean ledgerCountJudged;

  /** Such a topic was created after the reader's start, or was granted to its login since. */
  static boolean becameVisible(TopicView topic) {
    Set<String> atStart = topic.reader().topicsAtStart();
    // For a topic that the job named, it takes two answers: a list of others, and its own absence.
    boolean confirmed = topic.spec().pattern() != null || topic.wasAbsent();
    return atStart != null && !atStart.contains(topic.name()) && confirmed;
  }

  /** The job has found the topic with so many partitions. */
  void found(int count) {
    seenCount = Math.min(seenCount, count);
  }

  void assignedBeyondOffsets(int number) {
    beyondOffsets.add(number);
  }

  /** A missing commit alone proves nothing, since an old idle partition has none either. */
  boolean contains(int number) {
    return beyondOffsets.contains(number) || number >= seenCount;
  }

  /** Whether it is new, or an answer that is still to come may show that. */
  boolean mayContain(TopicView topic, LedgerStatus ledger, int number) {
    int earlier = ledger.earlierCount();
    return contains(number)
        || becameVisible(topic)
        || topic.known() == null
        || ledger.isPending()
        || (!ledgerCountJudged && earlier > 0 && number >= earlier);
  }

  /** A job that keeps no offsets starts every partition at the end, and means to. */
  void judgeLedgerCount(TopicView topic, int earlier, FirstOffsets firstOffsets) {
    boolean hasOlder = firstOffsets.hasAnyBelow(earlier);
    if (!ledgerCountJudged && earlier > 0 && topic.hasCommits()) {
      ledgerCountJudged = true;
      hasOlder |= topic.commits().keySet().stream().anyMatch(number -> number < earlier);
    }
    if (hasOlder) {
      found(earlier);
    }
  }

  /** The first partition that a restart, too, must know as new. Empty if it need know none. */
  OptionalInt firstToRemember(TopicView topic, TopicInfo known, int earlier) {
    int first = earlier > 0 && !ledgerCountJudged ? Math.min(earlier, seenCount) : seenCount;
    boolean wouldSkip =
        first < known.count()
            && topic.spec().resetSkips
            && (topic.type().subscribes() || topic.reliesOnCommits());
    return wouldSkip ? OptionalInt.of(first) : OptionalInt.empty();
  }
}
