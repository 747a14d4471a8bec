package dev.rollcall.model.account;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import lombok.RequiredArgsConstructor;

/**
 * Where a job's streams have started one partition, and where they were last seen in it. That tells
 * what a hole in its account is.
 */
final class Stops {
  private static final int MOST = 256;

  private final List<Stop> stops = new ArrayList<>(1);

  /** The offset before each start at the log's end. */
  private Ranges chosen = Ranges.NONE;

  private Ranges reset = Ranges.NONE;

  /** One stream's word on one offset. */
  @RequiredArgsConstructor
  private static final class Stop {
    final Source source;
    final long time;
    final Position position;
  }

  /** Holes, by what they are. What is in neither is explained. */
  static final class Verdict {
    Ranges skipped = Ranges.NONE;
    Ranges unexplained = Ranges.NONE;
  }

  void add(Source source, long time, Position position) {
    Predicate<Stop> same =
        stop -> stop.source.equals(source) && stop.position.offset() == position.offset();
    if (stops.stream()
        .filter(same)
        .noneMatch(stop -> stop.time > time || (stop.time == time && stop.position.isFinal()))) {
      stops.removeIf(same);
      stops.add(new Stop(source, time, position));
    }
    if (stops.size() > MOST) {
      stops.remove(Collections.min(stops, Comparator.comparingLong(stop -> stop.time)));
    }
  }

  void startedAtEnd(long offset, boolean byChoice) {
    OffsetRange last = new OffsetRange(Math.max(0, offset - 1), offset);
    chosen = byChoice ? chosen.plus(last).newest(MOST) : chosen;
    reset = byChoice ? reset : reset.plus(last).newest(MOST);
  }

  /** No hole can begin at an offset that is accounted for. */
  void forget(Ranges accounted) {
    stops.removeIf(stop -> accounted.contains(stop.position.offset()));
  }

  void cut(long end) {
    stops.replaceAll(stop -> new Stop(stop.source, stop.time, stop.position.cappedAt(end)));
    chosen = chosen.within(new OffsetRange(0, end));
    reset = reset.within(new OffsetRange(0, end));
  }

  /** The processed offsets show where a stream has gone on from a stop. */
  Verdict judge(Ranges holes, Ranges processed, boolean keepsOffsets) {
    Verdict verdict = new Verdict();
    NavigableMap<Long, Position> at = byOffset();
    Ranges harmless = keepsOffsets ? chosen : chosen.plus(reset);
    for (OffsetRange hole : holes.list()) {
      for (long from = hole.from(), until; from < hole.until(); from = until) {
        Long next = at.higherKey(from);
        until = next == null ? hole.until() : Math.min(next, hole.until());
        Map.Entry<Long, Position> floor = at.floorEntry(from);
        Position last =
            floor == null || !processed.within(new OffsetRange(floor.getKey(), from)).isEmpty()
                ? null
                : floor.getValue();
        OffsetRange rest =
            new OffsetRange(Math.max(from, last == null ? 0 : last.inFlightUntil()), until);
        if (harmless.contains(until - 1)) {
          continue;
        }
        if (last != null && last.isFinal()) {
          verdict.skipped = verdict.skipped.plus(rest);
        } else {
          verdict.unexplained = verdict.unexplained.plus(rest);
        }
      }
    }
    return verdict;
  }

  void addTo(HistorySnapshot snapshot, long number) {
    byOffset()
        .forEach(
            (offset, at) ->
                (at.isFinal() ? snapshot.left : snapshot.holding)
                    .add(Arrays.asList(number, offset, at.inFlightUntil())));
    addStarts(chosen, number, snapshot.chosenStarts);
    addStarts(reset, number, snapshot.resetStarts);
  }

  private static void addStarts(Ranges lastOffsets, long number, List<List<Long>> rows) {
    lastOffsets
        .list()
        .forEach(
            range ->
                LongStream.range(range.from(), range.until())
                    .forEach(last -> rows.add(Arrays.asList(number, last + 1))));
  }

  /**
   * An offset is final only if every stream that stood there has let go. The ledger may have missed
   * that, so it only adds to what was in flight.
   */
  private NavigableMap<Long, Position> byOffset() {
    NavigableMap<Long, Position> at = new TreeMap<>();
    stops.stream()
        .filter(stop -> !stop.source.equals(Source.LEDGER))
        .forEach(stop -> at.merge(stop.position.offset(), stop.position, Position::furthest));
    stops.stream()
        .filter(stop -> stop.source.equals(Source.LEDGER))
        .forEach(
            stop ->
                at.merge(
                    stop.position.offset(),
                    stop.position,
                    (own, told) -> own.isFinal() ? own : own.furthest(told)));
    return at;
  }
}
