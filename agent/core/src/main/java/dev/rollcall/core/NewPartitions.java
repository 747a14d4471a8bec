package dev.rollcall.core;

import java.util.HashSet;
import java.util.Set;
import lombok.RequiredArgsConstructor;

/** Which of a topic's partitions are newer than the job's knowledge of it, by their count. */
@RequiredArgsConstructor
final class NewPartitions {
  private final TopicState topic;
  private final FirstOffsets firstOffsets;

  /** Those that the job assigned beyond the run of partitions from 0 that it had offsets for. */
  private final Set<Integer> beyondOffsets = new HashSet<>();

  /** Partitions from this one up are new. */
  private int seenCount = Integer.MAX_VALUE;

  private boolean ledgerCountJudged;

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
  boolean mayContain(int number) {
    int earlier = topic.ledger.earlierCount;
    return contains(number)
        || becameVisible()
        || topic.snapshot == null
        || topic.ledger.isOpenQuestion()
        || (!ledgerCountJudged && earlier > 0 && number >= earlier);
  }

  /** Such a topic was created after the reader's start, or was granted to its login since. */
  boolean becameVisible() {
    Set<String> atStart = topic.reader.topicsAtStart;
    // For a topic that the job named, it takes two answers: a list of others, and its own absence.
    boolean confirmed = topic.reader.spec.pattern != null || topic.wasAbsent;
    return atStart != null && !atStart.contains(topic.name) && confirmed;
  }

  /** A job that keeps no offsets starts every partition at the end, and means to. */
  void judgeLedgerCount() {
    TopicInfo known = topic.snapshot;
    int earlier = topic.ledger.earlierCount;
    boolean hasOlder = firstOffsets.hasAnyBelow(earlier);
    if (!ledgerCountJudged && earlier > 0 && known != null && known.hasCommits) {
      ledgerCountJudged = true;
      hasOlder |= known.commits.keySet().stream().anyMatch(number -> number < earlier);
    }
    if (hasOlder) {
      found(earlier);
    }
  }

  /**
   * The count for the ledger. It stays behind while a new partition has no commit or offset, or a
   * restart would take that partition for an old idle one.
   */
  int countForLedger(TopicInfo known, Set<Integer> committed) {
    int earlier = topic.ledger.earlierCount;
    int count = earlier > 0 && !ledgerCountJudged ? Math.min(earlier, seenCount) : seenCount;
    if (count >= known.count()
        || !topic.reader.spec.resetSkips
        || !(topic.readerType().subscribes() || topic.reliesOnCommits())) {
      return known.count();
    }
    topic.watchCommits();
    while (committed.contains(count) || firstOffsets.has(count)) {
      count++;
    }
    return count;
  }
}
