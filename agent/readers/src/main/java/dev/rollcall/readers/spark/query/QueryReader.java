package dev.rollcall.readers.spark.query;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.BatchFailed;
import dev.rollcall.core.ReaderEvent.BatchSubmitted;
import dev.rollcall.core.ReaderEvent.BatchSucceeded;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.ReaderEvent.Noticed;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.PassesExpired;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.Resumed;
import dev.rollcall.core.ReaderEvent.Revoked;
import dev.rollcall.core.ReaderEvent.WentOn;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.QueryFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The logic of a query's adapter: what to tell the core, and when to apply its plans.
 *
 * <p>At each <i>trigger</i> Spark asks for a batch's ends and writes them to the checkpoint. Then
 * it <i>submits</i> the batch. The next trigger comes only if that has succeeded. After a restart,
 * an unfinished batch is submitted again before any trigger.
 */
final class QueryReader {
  private final Readers readers;
  private final QuerySource source;
  private final QueryRun run;
  private final ReaderHandle handle;
  private final Set<Partition> listed;
  private final Set<Partition> held = new HashSet<>();
  private final Set<Partition> resumedUntold = new HashSet<>();
  private final QueryOffsets offsets = new QueryOffsets();
  private final QueryCatchUpLimiter pace = new QueryCatchUpLimiter();

  /** The batch that is running, if any. */
  private Map<Partition, OffsetRange> running = Collections.emptyMap();

  private boolean begun;

  QueryReader(Readers readers, QuerySource source, QueryRun run) {
    this.readers = readers;
    this.source = source;
    this.run = run;
    this.listed = new HashSet<>(source.strategy.assigned());
    long interval = run.intervalMillis();
    GapSupport gaps = source.gapSupport();
    this.handle =
        source.strategy.open(
            readers,
            source.strategy.assigns() ? ReaderType.QUERY_ASSIGN : ReaderType.QUERY_SUBSCRIBE,
            // The checkpoint is its only store, so the ledger's offsets must never stand in.
            spec -> spec.batches(interval, gaps, true).startingAt(source.startingTimestamp()),
            run::hasEnded);
  }

  /**
   * Goes on with the partitions that an earlier run has added. This cannot wait for the cluster or
   * the ledger: a single trigger without them would take them out of the checkpoint.
   */
  void resume(Set<Partition> inCheckpoint) {
    Set<Partition> found = new HashSet<>(inCheckpoint);
    found.removeIf(
        partition ->
            listed.contains(partition)
                || offsets.added.contains(partition)
                || !isAskedFor(partition));
    if (!found.isEmpty()) {
      source.widen(found);
      offsets.added.addAll(found);
      resumedUntold.addAll(found);
      source.readUpTo(found, source::logEnds);
    }
  }

  /** Returns the ends that the batch gets. A query's very first batch has no checkpoint yet. */
  Map<Partition, Long> triggered(
      Map<Partition, Long> start, Map<Partition, Long> end, boolean veryFirst) {
    succeeded(start);
    resume(start.keySet());
    follow(start, end.keySet(), veryFirst && source.startsAtEnd(), true);
    Map<Partition, Long> starts = offsets.starts(start);
    Set<Partition> behind = handle.catchingUp();
    if (!pace.logEnds.keySet().containsAll(behind)) {
      source.logEnds().forEach(pace.logEnds::putIfAbsent);
    }
    pace.keepOnly(behind);
    Map<Partition, Long> ends =
        offsets.ends(starts, end, source.isLimited ? Collections.emptyMap() : pace.logEnds);
    if (!behind.isEmpty()) {
      long rate = source.isLimited || !run.mayBePaced() ? 0 : readers.settings().catchUpRate();
      pace.limit(starts, ends, rate, run.intervalMillis(), readers.now());
    }
    return ends;
  }

  /** Returns the starts that differ from Spark's. Spark may ask several times for one batch. */
  Map<Partition, Long> submitted(
      Map<Partition, Long> start, Map<Partition, Long> end, boolean veryFirst) {
    if (!begun) {
      resume(end.keySet());
      findStartsAgain(start, end, veryFirst);
      follow(start, end.keySet(), false, false);
    }
    if (running.isEmpty()) {
      Map<Partition, OffsetRange> ranges = offsets.ranges(start, end);
      running = source.failsOnDataLoss ? ranges : withoutExpired(ranges);
      handle.report(new BatchSubmitted(running));
      handle.reportPositions(end);
    }
    return offsets.movedStarts(start, end);
  }

  /**
   * The older source is shown its last finished batch after a restart. That one is not run, but it
   * fails the query if it has a new partition that does not start at 0.
   */
  Map<Partition, Long> restored(Map<Partition, Long> start, Map<Partition, Long> end) {
    resume(end.keySet());
    Map<Partition, Long> lacking = new HashMap<>(end);
    lacking.keySet().retainAll(offsets.added);
    lacking.keySet().removeAll(start.keySet());
    return lacking;
  }

  /** Spark has refused to start the query. */
  void refusedToStart() {
    Map<Partition, Long> given = source.givenStarts();
    Set<Partition> all = source.logStarts().keySet();
    Set<Partition> lacking = new HashSet<>(all);
    lacking.removeAll(given.keySet());
    Partitions.numbersByTopic(lacking)
        .forEach(
            (topic, numbers) -> {
              Finding finding = QueryFindings.startsLack(topic, numbers, given, all);
              if (!readers.settings().excludes(topic)) {
                handle.tell(new Hindered(finding));
              }
            });
    begun = true;
    source.strategy.begin(readers, handle);
    handle.await(new Timer());
  }

  /** The query ends. Its last batch has succeeded, has failed, or was cut short. */
  void stopped(boolean lastBatchSucceeded) {
    Timer timer = new Timer();
    Map<Partition, Long> next = new HashMap<>();
    running.forEach(
        (partition, range) ->
            next.put(partition, lastBatchSucceeded ? range.until() : range.from()));
    handle.reportPositions(next);
    if (lastBatchSucceeded) {
      succeeded(next);
    } else if (begun && run.hasFailed()) {
      // The next run begins with this batch, so it has skipped nothing.
      Map<Partition, OffsetRange> at = new HashMap<>();
      next.forEach((partition, from) -> at.put(partition, new OffsetRange(from, from)));
      handle.tell(new BatchFailed(at, true));
      handle.await(timer);
    }
    handle.close();
    handle.flush(timer);
  }

  private boolean isAskedFor(Partition partition) {
    Settings settings = readers.settings();
    String topic = partition.topic();
    Share share = settings.shareOf(topic);
    return settings.repairs()
        && !settings.excludes(topic)
        && (share != null ? share.contains(partition.number()) : settings.mustReadWhole(topic))
        && listed.stream().anyMatch(own -> own.topic().equals(topic));
  }

  private void succeeded(Map<Partition, Long> next) {
    Map<Partition, OffsetRange> ranges = running;
    Set<Partition> reached = pace.reached(next);
    running = Collections.emptyMap();
    if (!ranges.isEmpty() || !reached.isEmpty()) {
      handle.report(new BatchSucceeded(ranges, true, reached));
    }
  }

  /** The batch in which partitions were added is redone, and the checkpoint has only its ends. */
  private void findStartsAgain(
      Map<Partition, Long> start, Map<Partition, Long> end, boolean veryFirst) {
    Set<Partition> lacking = new HashSet<>(offsets.added);
    lacking.removeAll(start.keySet());
    if (!lacking.isEmpty()) {
      boolean atEnd = readers.settings().startsAtLatest() || (veryFirst && source.startsAtEnd());
      Map<Partition, Long> starts = atEnd ? end : source.firstWanted();
      lacking.forEach(partition -> offsets.move(partition, starts.getOrDefault(partition, 0L)));
    }
  }

  /** Tells the core what the query holds now, and applies what it makes of that. */
  private void follow(
      Map<Partition, Long> start, Set<Partition> found, boolean atEnd, boolean mayAdd) {
    Map<Partition, Long> starts = offsets.starts(start);
    boolean changed = hold(starts, found, atEnd);
    if (!resumedUntold.isEmpty()) {
      Map<Partition, Long> resumed = new HashMap<>(starts);
      resumed.keySet().retainAll(resumedUntold);
      resumedUntold.clear();
      handle.tell(new Resumed(resumed));
      tellOfList();
    }
    boolean first = !begun;
    if (first) {
      begun = true;
      source.strategy.begin(readers, handle);
    }
    if (first || changed) {
      apply(handle.await(new Timer()), starts, mayAdd);
      handle.tell(new WentOn());
    } else if (handle.hasPlan()) {
      apply(handle.plan(), starts, mayAdd);
    }
    if (first) {
      handle.enforce();
    }
  }

  private boolean hold(Map<Partition, Long> starts, Set<Partition> found, boolean atEnd) {
    Set<Partition> own = source.strategy.assigns() ? listed : found;
    if (own.equals(held)) {
      return false;
    }
    Set<Partition> lost = new HashSet<>(held);
    lost.removeAll(own);
    Map<Partition, Long> positions = new HashMap<>();
    own.stream()
        .filter(partition -> !held.contains(partition))
        .forEach(partition -> positions.put(partition, starts.getOrDefault(partition, 0L)));
    Map<Partition, Long> choices = new HashMap<>(positions);
    choices.replaceAll((partition, offset) -> atEnd ? SeekTarget.LOG_END : offset);
    held.clear();
    held.addAll(own);
    handle.tell(
        new Assigned(positions.keySet(), Collections.emptyMap()),
        new Revoked(lost),
        new Opened(choices),
        new Positioned(positions));
    return true;
  }

  /** A batch that is redone has its ends, so a new partition waits for the next trigger. */
  private void apply(@Nullable ReaderStatus plan, Map<Partition, Long> starts, boolean mayAdd) {
    if (plan == null || !plan.hasPlan()) {
      return;
    }
    handle.applyRaise(
        plan, source.strategy.kafka, source.strategy::fetcher, source::setForExecutors);
    ReaderStatus moves = new ReaderStatus();
    moves.moves.putAll(plan.moves);
    moves.moves.values().removeIf(move -> move.kind == AssignmentChange.Kind.ADD && !mayAdd);
    if (!AssignmentChange.of(
            AssignmentChange.Kind.ADD, handle.applyMoves(moves, any -> starts, this::move))
        .isEmpty()) {
      tellOfList();
    }
    // The pace must be known before the batch is made, whatever time is left.
    handle.flushFindings(new Timer());
  }

  private void move(Map<Partition, AssignmentChange> moves) {
    Set<Partition> added = AssignmentChange.of(AssignmentChange.Kind.ADD, moves);
    if (!added.isEmpty()) {
      source.widen(added);
      offsets.added.addAll(added);
    }
    // Under read_committed Spark's ends lie before an open transaction, and the agent's do not.
    Map<Partition, Long> ends = moves.isEmpty() ? Collections.emptyMap() : source.logEnds();
    moves.forEach(
        (partition, move) -> {
          long start = move.start.offset();
          offsets.move(partition, Math.min(start, ends.getOrDefault(partition, start)));
          pace.logEnds.put(partition, ends.getOrDefault(partition, start));
        });
    source.readUpTo(added, () -> ends);
  }

  private void tellOfList() {
    Collection<Partition> all = new TreeSet<>(offsets.added);
    all.addAll(listed);
    Partitions.numbersByTopic(offsets.added)
        .forEach(
            (topic, numbers) -> {
              Finding finding = QueryFindings.beyondItsList(topic, numbers, all);
              handle.report(new Noticed(finding));
            });
  }

  /**
   * With {@code failOnDataLoss=false} only an executor learns that it passes expired offsets. The
   * next check would come too late to tell them from those that expired after they were read.
   */
  private Map<Partition, OffsetRange> withoutExpired(Map<Partition, OffsetRange> ranges) {
    if (readers.settings().mode() == Mode.OFF
        || ranges.values().stream().allMatch(range -> range.size() == 0)) {
      return ranges;
    }
    Map<Partition, OffsetRange> left = new HashMap<>(ranges);
    Map<Partition, OffsetRange> gone = new HashMap<>();
    source
        .logStarts()
        .forEach(
            (partition, logStart) -> {
              OffsetRange range = ranges.get(partition);
              if (range != null && range.size() > 0 && range.from() < logStart) {
                gone.put(partition, new OffsetRange(range.from(), logStart));
                left.put(
                    partition, new OffsetRange(Math.min(logStart, range.until()), range.until()));
              }
            });
    if (!gone.isEmpty()) {
      handle.report(new PassesExpired(gone));
    }
    return left;
  }
}
