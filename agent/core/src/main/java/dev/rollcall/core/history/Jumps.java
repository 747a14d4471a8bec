package dev.rollcall.core.history;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import lombok.Getter;

/** Offsets that a consumer has passed without a record or a seek, until an answer tells why. */
final class Jumps {
  /** A compacted backlog has a jump in every poll. Beyond these, the narrowest counts as a gap. */
  private static final int MOST = 8;

  private final Map<Integer, List<OffsetRange>> open = new TreeMap<>();

  /** Only an answer from this step on can judge them. */
  @Getter private long step;

  private boolean logHasGaps;

  /** What the jumps have passed. */
  static final class Verdict {
    final TopicRanges noRecords = new TopicRanges();
    final TopicRanges expired = new TopicRanges();
    final TopicRanges skipped = new TopicRanges();
  }

  /** Returns a jump that is taken to have passed no record, if any. */
  Optional<OffsetRange> add(int number, OffsetRange jump, long now) {
    boolean isMarker = logHasGaps && jump.size() == 1;
    if (isMarker || jump.size() == 0) {
      return Optional.of(jump);
    }
    List<OffsetRange> some = open.computeIfAbsent(number, any -> new ArrayList<>());
    some.add(jump);
    step = now;
    if (some.size() <= MOST) {
      return Optional.empty();
    }
    some.sort(Comparator.comparingLong(OffsetRange::size));
    return Optional.of(some.remove(0));
  }

  boolean anyBefore(int number, long offset) {
    return open.getOrDefault(number, Collections.emptyList()).stream()
        .anyMatch(jump -> jump.from() < offset);
  }

  /** In a topic that has shown no gap, a jump is more likely a reset. */
  boolean areSuspect() {
    return !open.isEmpty() && !logHasGaps;
  }

  /** Gives up on those that are open, and returns them. */
  TopicRanges takeOpen() {
    TopicRanges all = new TopicRanges();
    open.forEach((number, ranges) -> ranges.forEach(range -> all.add(number, range)));
    open.clear();
    return all;
  }

  Verdict judge(TopicInfo known, boolean resetSkips) {
    Verdict verdict = new Verdict();
    for (int number : new ArrayList<>(open.keySet())) {
      Bounds log = known.bounds.get(number);
      if (known.step >= step && log != null) {
        Objects.requireNonNull(open.remove(number))
            .forEach(jump -> judge(number, jump, log, resetSkips, verdict));
      }
    }
    return verdict;
  }

  /** A client is reset only from outside the log, so a jump from inside it passed no record. */
  private void judge(
      int number, OffsetRange jump, Bounds log, boolean resetSkips, Verdict verdict) {
    if (jump.from() >= log.start()) {
      logHasGaps = true;
      verdict.noRecords.add(number, jump);
    } else {
      verdict.expired.add(
          number, new OffsetRange(jump.from(), Math.min(jump.until(), log.start())));
      (resetSkips ? verdict.skipped : verdict.noRecords)
          .add(number, new OffsetRange(log.start(), jump.until()));
    }
  }
}
