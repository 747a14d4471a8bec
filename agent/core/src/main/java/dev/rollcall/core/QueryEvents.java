package dev.rollcall.core;

import dev.rollcall.core.rules.Reason;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The events of a reader that keeps all its offsets in a checkpoint. */
public final class QueryEvents {
  private QueryEvents() {}

  /** An earlier run added these partitions, and it goes on with them from its checkpoint. */
  public static void resumed(ReaderState reader, Map<Partition, Long> offsets) {
    reader.forEach(
        offsets,
        (topic, byNumber) -> {
          topic.progress.add(byNumber.keySet(), Reason.NAMED, false);
          byNumber.forEach(
              (number, offset) -> {
                HeldPartition partition = topic.hold(number);
                partition.position = offset;
                partition.startedAt = offset;
                topic.settle(number, partition);
              });
        });
    reader.core.holdingsChanged(reader);
  }

  /** It is about to pass these offsets without failing, though the log has them no longer. */
  public static void passesExpired(ReaderState reader, Map<Partition, OffsetRange> gone) {
    reader.forEach(
        gone,
        (topic, byNumber) -> {
          List<PartitionState> states = new ArrayList<>();
          byNumber.forEach(
              (number, range) -> {
                if (!topic.account.covers(number, range)) {
                  states.add(stateOf(topic, number, range));
                }
              });
          topic.changes.expired(states, true);
        });
  }

  /** The adapter has something to say of a change that it made. */
  public static void announce(ReaderState reader, Finding finding) {
    reader.findings.announce(finding);
  }

  private static PartitionState stateOf(TopicState topic, int number, OffsetRange gone) {
    Bounds known = topic.snapshot == null ? null : topic.snapshot.bounds.get(number);
    Bounds log = new Bounds(gone.until(), Math.max(gone.until(), known == null ? 0 : known.end()));
    return new PartitionState(new Partition(topic.name, number), gone.from(), log);
  }
}
