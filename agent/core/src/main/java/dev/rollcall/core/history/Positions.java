package dev.rollcall.core.history;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import lombok.Setter;

/**
 * Follows where a reader stands in each partition of one topic, and finds the gaps between that and
 * where it, or an earlier run, stood before.
 */
public final class Positions {
  /** A consumer's position is recorded ahead of its check, but no more often than this. */
  private static final long RECORD_MILLIS = 250;

  private static final int MAX_STARTS = 1_000;

  private final Map<Integer, Cursor> cursors = new TreeMap<>();
  private final OpenBatches batches = new OpenBatches();

  /** From the ledger, until this reader's start has been compared with it. */
  private final Map<Integer, Position> earlier = new TreeMap<>();

  /** Those that it was compared with. */
  private final Map<Integer, Position> compared = new TreeMap<>();

  private final Map<Integer, Position> left = new TreeMap<>();
  private final Map<Integer, Long> lowestStarts = new TreeMap<>();
  private final List<List<Long>> chosenStarts = new ArrayList<>();
  private final List<List<Long>> resetStarts = new ArrayList<>();
  private Map<Integer, Position> recorded = Collections.emptyMap();
  private Gaps gaps = new Gaps();
  private long recordedAt;

  private boolean keepsOffsets;
  private boolean startsByReset;
  private boolean hadRecords;
  private boolean jvmEnds;
  private boolean isClosed;

  /** The ledger may yet show that a stored start is a detour's. */
  @Setter private boolean awaitsLedger;

  private boolean isOutdated;
  private boolean hasNews;

  public void commits() {
    isOutdated |= !keepsOffsets;
    keepsOffsets = true;
  }

  public void startsByReset() {
    startsByReset = true;
  }

  public void jvmEnding() {
    jvmEnds = true;
    changed();
  }

  public void submitted(TopicView topic, Map<Integer, OffsetRange> ranges) {
    ranges.forEach(
        (number, range) -> {
          Cursor cursor = enter(topic, number, range.from());
          // Spark's consumer was reset from a commit that had expired.
          if (batches.isEmpty() && cursor.offset == cursor.start && cursor.offset < range.from()) {
            gaps.skipped.add(number, new OffsetRange(cursor.offset, range.from()));
            cursor.offset = range.from();
          }
        });
    batches.submitted(ranges);
    changed();
  }

  public void batchEnded(TopicView topic, Map<Integer, OffsetRange> ranges, boolean succeeded) {
    ranges.forEach((number, range) -> enter(topic, number, range.from()).offset = range.until());
    batches.ended(ranges, succeeded);
    // The next batch's record covers this one, unless that batch is running by now.
    if (!batches.isEmpty() || jvmEnds) {
      changed();
    }
  }

  public void consumed(TopicView topic, int number, ConsumedRange consumed) {
    OffsetRange range = consumed.range();
    Cursor cursor = enter(topic, number, range.from());
    if (consumed.sought() && cursor.kind == null) {
      cursor.start = Math.min(cursor.start, range.from());
    }
    if (consumed.sought()) {
      gaps.explained.add(number, new OffsetRange(cursor.offset, range.from()));
    }
    cursor.read(range);
    hadRecords |= consumed.hasRecords();
    Position last = recorded.get(number);
    if (last == null
        || cursor.offset > last.inFlightUntil()
        || cursor.offset < last.offset()
        || jvmEnds) {
      changed();
    }
  }

  /** The job goes on with a range of its own naming. How far it gets is not seen. */
  public void named(TopicView topic, int number, OffsetRange range) {
    Cursor cursor = enter(topic, number, range.from());
    Bounds log = topic.log(number);
    long logStart = log == null ? 0 : log.start();
    // From inside the log, nothing but the job's own choice takes it ahead.
    (cursor.offset < logStart ? gaps.skipped : gaps.explained)
        .add(number, new OffsetRange(cursor.offset, range.from()));
    // A range that has expired fails the job.
    OffsetRange taken =
        range.from() < logStart ? new OffsetRange(range.from(), range.from()) : range;
    gaps.explained.add(number, taken);
    cursor.offset = Math.max(cursor.offset, taken.until());
    changed();
  }

  /** The agent has sent the reader here. */
  public void moved(TopicView topic, int number, long offset) {
    reopened(number);
    enter(topic, number, offset).offset = offset;
  }

  /** Where it was entered was not the job's start. */
  public void reopened(int number) {
    cursors.computeIfPresent(number, (same, cursor) -> cursor.kind == null ? null : cursor);
  }

  /** The reader lets go of these. One that has only thrown polls away has not started them. */
  public void leave(TopicView topic, Set<Integer> numbers, boolean closes) {
    judgeStarts(topic, closes || hadRecords);
    isClosed = closes;
    for (int number : numbers) {
      Cursor cursor = cursors.remove(number);
      if (cursor != null && cursor.kind != null) {
        left.put(number, positionOf(topic, number, cursor, true));
        earlier.remove(number);
        changed();
        // It may get the partition back further on, and only this position then shows the gap.
        hasNews |= topic.type().subscribes();
      }
    }
  }

  public void answered(TopicView topic) {
    cursors.values().forEach(Cursor::answered);
    if (!startsByReset && topic.reliesOnCommits() && !topic.commits().isEmpty()) {
      commits();
    }
  }

  void recall(OffsetHistory account, IntPredicate wanted) {
    keepsOffsets |= account.keepsOffsets();
    account
        .positions()
        .forEach(
            (number, position) -> {
              if (wanted.test(number)) {
                earlier.put(number, position);
              }
            });
  }

  /**
   * The ledger's positions are those of another topic, so each start passes the new one's first.
   */
  void startOnRecreatedTopic(int count) {
    IntStream.range(0, count).forEach(number -> earlier.put(number, Position.finalAt(0)));
  }

  void cut(int number, long end) {
    for (Map<Integer, Position> some : Arrays.asList(earlier, compared, left)) {
      some.computeIfPresent(number, (same, position) -> position.cappedAt(end));
    }
  }

  /** The topic was re-created under the reader. Returns what it has passed in the new one. */
  Gaps recreated(TopicView topic) {
    Gaps passed = new Gaps();
    cursors.forEach(
        (number, cursor) -> {
          // A consumer is reset by itself, and may have read any of it before this was noticed.
          long unread = topic.type().readsInBatches() ? cursor.atAnswer : 0;
          passed.skipped.add(number, new OffsetRange(0, unread));
          passed.doubted.add(number, new OffsetRange(unread, cursor.offset));
        });
    earlier.clear();
    compared.clear();
    left.clear();
    gaps = new Gaps();
    lowestStarts.replaceAll((number, start) -> 0L);
    return passed;
  }

  /** The offset that the reader is done with, or -1 if it has not been seen in this partition. */
  public long offsetIn(int number) {
    Cursor cursor = cursors.get(number);
    Position last = left.get(number);
    return cursor != null ? cursor.offset : last != null ? last.offset() : -1;
  }

  /** Whether its start in this partition is certain. */
  public boolean hasStarted(int number) {
    Cursor cursor = cursors.get(number);
    return cursor != null && cursor.kind != null;
  }

  /** Where the reader has started, or 0 while that is not certain or once it has gone back. */
  long startIn(int number) {
    Cursor cursor = cursors.get(number);
    return cursor == null || cursor.kind == null ? 0 : Math.min(cursor.start, cursor.offset);
  }

  /** Whether a start is still to be compared with the last run's end. */
  boolean awaitsAStart() {
    return cursors.entrySet().stream()
        .anyMatch(
            each ->
                each.getValue().kind == null
                    && each.getValue().start
                        > earlier
                            .getOrDefault(each.getKey(), Position.finalAt(Long.MAX_VALUE))
                            .inFlightUntil());
  }

  /** Judges the starts that are certain by now. Returns all gaps since the last call. */
  Gaps takeGaps(TopicView topic, Decision decision) {
    judgeStarts(topic, false);
    cursors.values().stream()
        .filter(cursor -> cursor.kind == null)
        .map(cursor -> cursor.createdAt + TopicInfo.CONFIRM_MILLIS)
        .filter(time -> time > topic.reader().now())
        .forEach(decision::wakeAt);
    // Only a look while it runs can show that the group commits. The broker may forget them later.
    decision.wantsCommits |=
        !keepsOffsets
            && !startsByReset
            && (hadRecords || topic.type().readsInBatches())
            && topic.spec().resetSkips
            && topic.spec().group != null
            && !cursors.isEmpty()
            && topic.reliesOnCommits();
    Gaps taken = gaps;
    gaps = new Gaps();
    return taken;
  }

  /** Whether the ledger's positions should be written anew now. If later, it asks to be woken. */
  boolean isDue(TopicView topic, Decision decision) {
    boolean mayWait = !jvmEnds && polls(topic);
    if (isOutdated && mayWait && topic.reader().now() < recordedAt + RECORD_MILLIS) {
      decision.wakeAt(recordedAt + RECORD_MILLIS);
      return false;
    }
    boolean was = isOutdated;
    isOutdated = false;
    return was;
  }

  boolean takeNews() {
    boolean had = hasNews;
    hasNews = false;
    return had;
  }

  void recordIn(OffsetHistory account, TopicView topic) {
    account.keepsOffsets(keepsOffsets);
    account.positions().putAll(earlier);
    account.positions().putAll(left);
    account.positions().putAll(held(topic));
    recorded = account.positions();
    recordedAt = topic.reader().now();
  }

  void recordIn(HistorySnapshot snapshot, TopicView topic) {
    snapshot.keepsOffsets = keepsOffsets;
    lowestStarts.forEach(
        (number, start) -> {
          // A stored offset may lie beyond the log's end.
          Bounds log = topic.log(number);
          snapshot.started.add(
              Arrays.asList((long) number, log == null ? start : Math.min(start, log.end())));
        });
    snapshot.chosenStarts.addAll(chosenStarts);
    snapshot.resetStarts.addAll(resetStarts);
    compared.forEach((number, at) -> snapshot.inLedger.add(rowOf(number, at)));
    left.forEach((number, at) -> snapshot.left.add(rowOf(number, at)));
    held(topic)
        .forEach(
            (number, at) ->
                (at.isFinal() ? snapshot.left : snapshot.holding).add(rowOf(number, at)));
  }

  private static List<Long> rowOf(long number, Position at) {
    return Arrays.asList(number, at.offset(), at.inFlightUntil());
  }

  private Map<Integer, Position> held(TopicView topic) {
    Map<Integer, Position> all = new TreeMap<>();
    cursors.forEach(
        (number, cursor) -> {
          if (cursor.kind != null) {
            // A range is recorded before it is read, so such a job gets no further unrecorded.
            all.put(number, positionOf(topic, number, cursor, topic.type().readsRanges()));
          }
        });
    return all;
  }

  private Position positionOf(TopicView topic, int number, Cursor cursor, boolean isFinal) {
    if (!polls(topic)) {
      return batches.positionOf(number, cursor.offset, isFinal);
    }
    PartitionView partition = topic.held().get(number);
    Long polled = partition == null ? null : partition.position();
    long until = Math.max(cursor.offset, polled == null ? 0 : polled);
    if (!isFinal && !(jvmEnds && until == cursor.offset)) {
      until = Math.max(until, cursor.reach());
    }
    // As the JVM ends, a consumer that waits at the end of an idle log gets no further.
    Bounds log = topic.log(number);
    boolean rests = jvmEnds && until == cursor.offset && log != null && log.end() == until;
    return new Position(cursor.offset, until, until, isFinal || rests);
  }

  private Cursor enter(TopicView topic, int number, long offset) {
    return cursors.computeIfAbsent(number, any -> new Cursor(offset, topic.reader().now()));
  }

  private void judgeStarts(TopicView topic, boolean goneOn) {
    if (isClosed
        || !topic.type().showsProgress()
        || topic.spec().isOffline()
        || topic.spec().isDryRun()) {
      return;
    }
    boolean polls = polls(topic);
    topic
        .held()
        .forEach(
            (number, partition) -> {
              Long choice = partition.choice();
              keepsOffsets |= polls && choice != null && choice >= 0;
              // A checkpoint's offsets lie beyond the batches that it redoes.
              Long own =
                  topic.spec().isRecovered() || topic.type().readsRanges()
                      ? null
                      : partition.startedAt();
              Cursor cursor =
                  own != null && partition.isSettled() && (goneOn || !awaitsLedger)
                      ? enter(topic, number, own)
                      : cursors.get(number);
              if (cursor != null
                  && cursor.kind == null
                  && (!polls || goneOn || isCertain(topic, partition, cursor))) {
                // A commit that was read late may be the job's own, and one that has expired is not
                // entered.
                cursor.start = polls && own != null ? Math.min(own, cursor.start) : cursor.start;
                confirm(topic, number, partition, cursor);
              }
              Position last = cursor == null || cursor.kind == null ? null : earlier.remove(number);
              if (last != null && cursor != null && cursor.kind != null) {
                compared.put(number, last);
                RestartRules.judge(
                    topic, number, last, cursor.start, cursor.kind, keepsOffsets, gaps);
                changed();
                hasNews |= cursor.start > last.offset();
              }
            });
    if (polls && !topic.held().isEmpty()) {
      // By the time that it gets another partition, a sibling or a member has read on there.
      earlier
          .keySet()
          .removeIf(
              number -> !topic.held().containsKey(number) && !topic.progress().isAdded(number));
    }
  }

  private boolean isCertain(TopicView topic, PartitionView partition, Cursor cursor) {
    return partition.isSettled()
        && (partition.choice() != null
            || hadRecords
            || topic.reader().now() >= cursor.createdAt + TopicInfo.CONFIRM_MILLIS);
  }

  private void confirm(TopicView topic, int number, PartitionView partition, Cursor cursor) {
    StartKind kind =
        startsByReset && topic.spec().resetSkips && !partition.isAdded()
            ? StartKind.RESET
            : StartKind.of(topic, partition);
    cursor.kind = kind;
    Long own = partition.ownStart();
    keepsOffsets |=
        !startsByReset
            && ((own != null && own >= 0)
                || (topic.spec().commitsByItself && topic.reliesOnCommits()));
    hasNews |= !lowestStarts.containsKey(number);
    lowestStarts.merge(number, cursor.start, Math::min);
    if (kind != StartKind.STORED) {
      List<List<Long>> starts = kind == StartKind.CHOSEN ? chosenStarts : resetStarts;
      starts.add(Arrays.asList((long) number, cursor.start));
      starts.subList(0, Math.max(0, starts.size() - MAX_STARTS - topic.held().size())).clear();
    }
    Position before = left.remove(number);
    if (before != null) {
      // A reader that assigns a partition again, and seeks, has moved by its own choice.
      boolean seeks = !topic.type().subscribes() && partition.choice() != null;
      gaps.explained.add(
          number,
          new OffsetRange(
              before.offset(),
              seeks ? cursor.start : Math.min(cursor.start, before.inFlightUntil())));
    }
    changed();
  }

  private static boolean polls(TopicView topic) {
    return !topic.type().readsInBatches() && !topic.type().readsRanges();
  }

  private void changed() {
    isOutdated = true;
    hasNews |= jvmEnds;
  }
}
