package dev.rollcall.consumer;

import dev.rollcall.core.Choice;
import dev.rollcall.core.Move;
import dev.rollcall.core.ReaderState;
import dev.rollcall.core.Status;
import dev.rollcall.core.Stretch;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.rules.Start;
import dev.rollcall.runtime.Patience;
import dev.rollcall.runtime.ReaderHandle;
import dev.rollcall.runtime.Readers;
import dev.rollcall.settings.Mode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A consumer from its {@code assign} or {@code subscribe} on. It is checked once it polls. */
public abstract class Reading {

  private static final long REPORT_EVERY_MILLIS = 250;

  /** Looking at a thousand positions too often would slow the job. */
  private static final int PARTITIONS_PER_MILLISECOND = 2;

  final Readers readers;
  final ConsumerControl consumer;
  final Patience patience = new Patience();
  final Stretches stretches = new Stretches();
  final Trials trials;
  final Releases releases = new Releases();
  final Set<Partition> own = new HashSet<>();
  final Set<Partition> added = new HashSet<>();

  /** Own partitions whose start the job may still choose. */
  final Set<Partition> opening = new HashSet<>();

  ReaderHandle handle;
  boolean begun;

  /** Whether the next poll has more to do than to look for a plan. */
  boolean busy = true;

  private final Map<Partition, Long> choices = new HashMap<>();

  /** Where the agent started partitions that the job has not sought in since. */
  private final Map<Partition, Start> moved = new HashMap<>();

  /** Own partitions that have returned no record yet. */
  private final Set<Partition> unread = new HashSet<>();

  private final Set<Partition> unsought = new HashSet<>();
  private final FirstPolls firstPolls = new FirstPolls();
  private @Nullable Map<Partition, Long> lastFailure;
  private boolean entering;
  private long nextReportAt;

  Reading(Readers readers, ConsumerControl consumer, ReaderHandle handle) {
    this.readers = readers;
    this.consumer = consumer;
    this.handle = handle;
    this.trials = new Trials(consumer, stretches);
  }

  /** Whether this poll shows that the consumer reads, and does not just look up offsets. */
  abstract boolean showsItReads(boolean pollWaits);

  /** Whether the job expects no records now. */
  boolean isPaused() {
    return false;
  }

  /** Runs before the job waits for its starts to be judged. */
  void deciding() {}

  /** Runs once the job is done with a poll's result. */
  void judgeTrials() {}

  /** Runs on each poll that has something to do, once the reader has begun. */
  void polling() {}

  /** This is all that an empty poll costs while nothing changes. */
  public final boolean needsAttention() {
    return busy || !releases.pending.isEmpty() || handle.hasPlan() || handle.wantsPositions();
  }

  public final void beforePoll(boolean pollWaits) {
    if (!begun && (!showsItReads(pollWaits) || readers.settings().mode() == Mode.OFF)) {
      return;
    }
    endLastPoll();
    firstPolls.polling();
    boolean enters = entering;
    entering = false;
    if (!begun) {
      endOpening();
      begin();
      decide(true);
    } else if (endOpening()) {
      decide(false);
    } else if (handle.hasPlan()) {
      apply(handle.plan());
    }
    // A partition that returns nothing shows where it was entered only by its position.
    boolean follows =
        firstPolls.areRunning() || entering || stretches.isBusy() || !handle.catchingUp().isEmpty();
    busy = follows || trials.areOpen();
    polling();
    if (enters
        || handle.wantsPositions()
        || stretches.isFull()
        || (follows && readers.now() >= nextReportAt)) {
      report();
    }
    patience.renew();
  }

  /** The trial that a poll's result calls for, which the job must then get in its place. */
  public final @Nullable Trial trialFor(Map<Partition, OffsetRange> returned) {
    return trials.calledFor(returned);
  }

  public final void afterPoll(Map<Partition, OffsetRange> returned, @Nullable Trial trial) {
    busy = true;
    if (trial != null) {
      trials.begin(trial);
      firstPolls.returnedOnTrial();
    }
    Map<Partition, Long> first = new HashMap<>();
    returned.forEach(
        (partition, range) -> {
          if (trial == null || !trial.ranges.containsKey(partition)) {
            stretches.returned(partition, range);
          }
          reached(partition, range.until());
          if (unread.remove(partition)) {
            first.put(partition, range.from());
          }
        });
    if (!first.isEmpty()) {
      firstPolls.returned(first);
      handle.tell(reader -> reader.firstRecords(first));
    }
  }

  /** The job is about to commit, or to read a position. */
  public void storing() {
    trials.passFinished();
  }

  /** The job is about to seek. A negative offset is a {@link Choice}. */
  public void seeking(Partition partition, long offset) {
    boolean jobsOwn = moved.remove(partition) == null && own.contains(partition);
    boolean first = unsought.remove(partition);
    if (jobsOwn
        && firstPolls.seeking(partition, offset, unsought.isEmpty())
        && !opening.contains(partition)) {
      reopen();
    }
    trials.seeking(partition, offset);
    stretches.restart(partition, offset, !opening.contains(partition));
    reached(partition, offset);
    // A later seek in another partition may open this one again.
    choices.put(partition, offset);
    if (first && !opening.contains(partition)) {
      handle.tell(reader -> reader.sought(partition));
    }
  }

  /** A poll is throwing, and the job may then end. One that tries again does not wait again. */
  public final void pollFailed(Map<Partition, Long> tooLarge) {
    if (begun && !tooLarge.equals(lastFailure)) {
      lastFailure = tooLarge;
      Patience atFailure = new Patience();
      report();
      handle.tell(reader -> reader.blockedAt(tooLarge));
      handle.await(atFailure);
      handle.flush(atFailure);
    }
  }

  /** The consumer is about to be closed, and may commit its positions. */
  public final void closing() {
    if (begun) {
      trials.passFinished();
      stretches.standsAt(consumer.positions(held()));
    }
  }

  public final void close() {
    tellStretches();
    handle.close();
    if (begun) {
      handle.flush(new Patience());
    }
  }

  final void gained(Collection<Partition> partitions, Map<String, Integer> topicSizes) {
    Set<Partition> takenOver = new HashSet<>(partitions);
    takenOver.retainAll(added);
    if (!takenOver.isEmpty()) {
      trials.judge(readers.now());
      stretches.confirm();
      tellStretches();
    }
    Map<Partition, Long> positions =
        takenOver.isEmpty() ? Collections.emptyMap() : consumer.positions(takenOver);
    own.addAll(partitions);
    partitions.forEach(trials::knownToTheJob);
    choices.keySet().removeAll(new HashSet<>(partitions));
    added.removeAll(takenOver);
    Arrays.asList(opening, unread, unsought).forEach(some -> some.addAll(partitions));
    busy = true;
    handle.tell(
        reader -> {
          reader.takenOver(takenOver, positions);
          reader.assigned(partitions, topicSizes);
        });
  }

  final void lost(Collection<Partition> partitions) {
    if (!partitions.isEmpty()) {
      forget(partitions);
      tellAfterStretches(reader -> reader.revoked(partitions));
    }
  }

  /** Tells the job's choices. Returns whether any partition was opening. */
  final boolean endOpening() {
    if (opening.isEmpty()) {
      return false;
    }
    Map<Partition, Long> made = new HashMap<>(choices);
    made.keySet().retainAll(opening);
    if (made.containsValue(Choice.UNKNOWN)) {
      consumer
          .positions(opening)
          .forEach((partition, at) -> made.replace(partition, Choice.UNKNOWN, at));
    }
    // A job that finds no record since some time means to leave that partition at its end.
    consumer.askedByTime().stream()
        .filter(opening::contains)
        .forEach(partition -> made.putIfAbsent(partition, Choice.UNKNOWN));
    consumer.askedByTime().clear();
    firstPolls.opened(!made.isEmpty());
    entering = true;
    opening.clear();
    choices.clear();
    unsought.addAll(made.keySet());
    handle.tell(reader -> reader.opened(made));
    return true;
  }

  final void begin() {
    begun = true;
    handle.begin(consumer.origin());
  }

  /** Waits for the starts to be judged, and applies what came of it in time. */
  final void decide(boolean enforces) {
    deciding();
    Status plan = handle.await(patience);
    if (enforces) {
      handle.enforce();
    }
    apply(plan);
    handle.tell(ReaderState::wentOn);
  }

  /** The job is done with what the last poll returned, unless it has thrown that away. */
  void endLastPoll() {
    if (firstPolls.takeThrownAway()) {
      stretches.dropInFlight();
      new HashMap<>(moved).forEach(this::startAgain);
    } else {
      judgeTrials();
    }
    stretches.confirm();
  }

  final Set<Partition> held() {
    return Stream.concat(own.stream(), added.stream()).collect(Collectors.toSet());
  }

  final void apply(@Nullable Status plan) {
    if (plan == null || !plan.hasPlan()) {
      return;
    }
    handle.applyRaise(
        plan,
        consumer.kafka(),
        consumer::fetcher,
        (name, bytes) -> consumer.setFetchSize(Math.toIntExact(bytes)));
    if (!isPaused() || Move.of(Move.Kind.ADD, plan.moves).isEmpty()) {
      handle.applyMoves(plan, consumer::positions, this::make);
    }
    busy = true;
    handle.flushFindings(patience);
  }

  private void report() {
    Map<Partition, Long> positions = consumer.positions(held());
    nextReportAt =
        readers.now()
            + Math.max(REPORT_EVERY_MILLIS, positions.size() / PARTITIONS_PER_MILLISECOND);
    stretches.standsAt(positions);
    tellStretches();
    if (handle.wantsPositions()) {
      handle.reportPositions(positions);
    }
  }

  private void tellStretches() {
    Map<Partition, List<Stretch>> read = stretches.drain();
    if (!read.isEmpty()) {
      handle.report(reader -> reader.read(read));
    }
  }

  /** In one step, so that no verdict comes between the two. */
  final void tellAfterStretches(Consumer<ReaderState> event) {
    Map<Partition, List<Stretch>> read = stretches.drain();
    Consumer<ReaderState> tellRead = reader -> reader.read(read);
    handle.tell(tellRead.andThen(event));
  }

  final void forget(Collection<Partition> partitions) {
    if (begun) {
      stretches.standsAt(consumer.positions(partitions));
    }
    for (Partition partition : partitions) {
      trials.end(partition);
      stretches.forget(partition);
      Arrays.asList(own, added, opening, unread, unsought, choices.keySet(), moved.keySet())
          .forEach(some -> some.remove(partition));
    }
  }

  private void reached(Partition partition, long offset) {
    if (!own.contains(partition)) {
      releases.reached(partition, offset);
    }
  }

  private void reopen() {
    own.stream().filter(partition -> !moved.containsKey(partition)).forEach(opening::add);
    Set<Partition> again = new HashSet<>(opening);
    unread.addAll(again);
    again.forEach(stretches::forget);
    tellStretches();
    busy = true;
    handle.tell(reader -> reader.reopened(again));
  }

  void make(Map<Partition, Move> moves) {
    for (Map.Entry<Partition, Move> entry : moves.entrySet()) {
      Move move = entry.getValue();
      seek(entry.getKey(), move.start);
      if (move.kind == Move.Kind.ADD || move.kind == Move.Kind.REWIND) {
        moved.put(entry.getKey(), move.start);
        unsought.remove(entry.getKey());
      }
    }
    tellStretches();
  }

  /** A job that has asked for the partition by time, and made no seek, means to be at its end. */
  private void startAgain(Partition partition, Start start) {
    if (own.contains(partition) && consumer.askedByTime().contains(partition)) {
      seeking(partition, start.bounds().end());
      consumer.seek(partition, start.bounds().end());
    } else {
      seek(partition, start);
    }
  }

  /** The log's start may move before the first fetch, so the consumer is left to look it up. */
  private void seek(Partition partition, Start start) {
    trials.cancel(partition);
    reached(partition, start.offset());
    stretches.restart(partition, start.offset(), false);
    if (start.source() == Start.Source.LOG_START) {
      consumer.seekToBeginning(partition);
    } else {
      consumer.seek(partition, start.offset());
    }
  }
}
