package dev.rollcall.core;

import dev.rollcall.core.rules.DoubtFindings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import java.util.Map;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;

/** Names what a reader may skip at its start, where the agent cannot tell whether it wants it. */
@RequiredArgsConstructor
final class StartDoubts {
  private final TopicState topic;
  private final Map<Integer, OffsetRange> maybeReset = new TreeMap<>();
  private final Map<Integer, OffsetRange> undated = new TreeMap<>();

  /** A commit that was read this late may be the job's own, made after a reset. */
  void ownCommit(int number, HeldPartition partition, Bounds log) {
    long entry = partition.enteredAt == null ? partition.entry() : partition.enteredAt;
    if (partition.enteredUnchecked
        && partition.choice == null
        && topic.reader.spec.resetSkips
        && !topic.reader.spec.resetFails
        && partition.firstCommit != null
        && partition.firstCommit >= entry
        && log.start() > 0
        && log.start() < entry) {
      maybeReset.put(number, new OffsetRange(log.start(), entry));
      topic.reader.findings.announce(DoubtFindings.startedUnchecked(topic.name, maybeReset));
    }
  }

  void noTimestamps(int number, HeldPartition partition, Bounds log) {
    OffsetRange passed = new OffsetRange(log.start(), Math.min(log.end(), partition.entry()));
    if (passed.size() > 0 && !topic.reader.spec.resetFails) {
      undated.put(number, passed);
      topic.reader.findings.set(
          topic.scope("undated"), DoubtFindings.noTimestamps(topic.name, undated));
    }
  }
}
