package dev.rollcall.core.starts;

import dev.rollcall.core.history.DoubtFindings;
import dev.rollcall.core.partitions.PartitionFindings;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Finding;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Names what a reader may skip at its start, where the agent cannot tell whether it wants it. */
final class StartDoubts {
  private final TopicRanges maybeReset = new TopicRanges();

  /** All that it has named since this was last taken. */
  private TopicRanges untaken = new TopicRanges();

  private final TopicRanges undated = new TopicRanges();
  private final Map<Integer, OffsetRange> maybeSkipped = new TreeMap<>();
  private final Map<Integer, OffsetRange> maybeRead = new TreeMap<>();

  /** A commit that was read this late may be the job's own, made after a reset. */
  Optional<Finding> ownCommit(TopicView topic, int number, Bounds log) {
    PartitionView partition = topic.held(number);
    Long enteredAt = partition.enteredAt();
    Long commit = partition.firstCommit();
    long entry = enteredAt == null ? partition.entry() : enteredAt;
    if (!(partition.pendingStart().enteredUnchecked()
        && partition.choice() == null
        && topic.spec().resetSkips
        && !topic.spec().resetFails
        && commit != null
        && commit >= entry
        && log.start() > 0
        && log.start() < entry)) {
      return Optional.empty();
    }
    untaken.add(number, new OffsetRange(log.start(), entry));
    maybeReset.put(number, Ranges.NONE.plus(new OffsetRange(log.start(), entry)));
    return Optional.of(DoubtFindings.startedUnchecked(topic.name(), maybeReset));
  }

  Optional<Finding> noTimestamps(TopicView topic, int number, Bounds log) {
    OffsetRange passed =
        new OffsetRange(log.start(), Math.min(log.end(), topic.held(number).entry()));
    if (passed.size() == 0 || topic.spec().resetFails) {
      return Optional.empty();
    }
    untaken.add(number, passed);
    undated.put(number, Ranges.NONE.plus(passed));
    return Optional.of(DoubtFindings.noTimestamps(topic.name(), undated));
  }

  /** The reader entered a new partition here, and it is too late to tell whether that was right. */
  Finding mayHaveSkipped(TopicView topic, int number, long entry) {
    doubtAllBefore(topic, number, entry);
    maybeSkipped.put(number, new OffsetRange(0, entry));
    return PartitionFindings.judgedTooLate(topic.name(), maybeSkipped);
  }

  /** The reader got a new partition that another member may have read. */
  Finding leftToTheGroup(TopicView topic, int number) {
    doubtAllBefore(topic, number, topic.held(number).entry());
    maybeRead.put(number, new OffsetRange(0, topic.held(number).entry()));
    return PartitionFindings.maybeReadByAnother(topic.name(), maybeRead);
  }

  TopicRanges take() {
    TopicRanges taken = untaken;
    untaken = new TopicRanges();
    return taken;
  }

  private void doubtAllBefore(TopicView topic, int number, long entry) {
    Bounds log = topic.log(number);
    untaken.add(
        number, new OffsetRange(0, entry < Long.MAX_VALUE ? entry : log == null ? 0 : log.end()));
  }
}
