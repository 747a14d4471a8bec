package dev.rollcall.consumer;

import dev.rollcall.core.Choice;
import dev.rollcall.core.Move;
import dev.rollcall.core.ReaderState;
import dev.rollcall.core.Status;
import dev.rollcall.core.Stretch;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.rules.Reason;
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
import java.util.Objects;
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

  /** Runs on each poll that has something to do, once the reader has begun. */
  void polling() {}

  /** This is all that an empty poll costs while nothing changes. */
  public final boolean needsAttention() {
    return busy || handle.hasPlan() || handle.wantsPositions();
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
      trials.begin(trial, returned);
      firstPolls.returnedOnTrial();
      return;
    }
    Map<Partition, Long> first = new HashMap<>();
    returned.forEach(
        (partition, range) -> {
          stretches.returned(partition, range);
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
    trials.end(partition);
    stretches.restart(partition, offset, !opening.contains(partition));
    if (opening.contains(partition)) {
      choices.put(partition, offset);
    } else if (first) {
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

  /** The consumer is about to be closed, and may commit a position that it was reset to. */
  public final void closing() {
    if (begun) {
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
      takenOver.forEach(trials::end);
      stretches.confirm();
      tellStretches();
    }
    Map<Partition, Long> positions =
        takenOver.isEmpty() ? Collections.emptyMap() : consumer.positions(takenOver);
    own.addAll(partitions);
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

  /** The job does not go along with these, which are no longer assigned or about not to be. */
  final void takeBack(Set<Partition> partitions, Reason why) {
    forget(partitions);
    tellAfterStretches(reader -> reader.refused(partitions, why));
  }

  /** Tells the job's choices. Returns whether any partition was opening. */
  final boolean endOpening() {
    if (opening.isEmpty()) {
      return false;
    }
    Map<Partition, Long> made = new HashMap<>(choices);
    // A job that finds no record since some time means to leave that partition at its end.
    consumer.takeAskedByTime().stream()
        .filter(opening::contains)
        .forEach(partition -> made.putIfAbsent(partition, Choice.UNKNOWN));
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
  final void endLastPoll() {
    if (firstPolls.takeThrownAway()) {
      stretches.dropInFlight();
      moved.forEach(this::seek);
    } else if (trials.areOpen() && trials.judge(readers.now())) {
      Set<Partition> refused = new HashSet<>(trials.unproven);
      takeBack(refused, Reason.TAKES_OWN_ONLY);
      consumer.reassign(Collections.emptySet(), refused);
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
  private void tellAfterStretches(Consumer<ReaderState> event) {
    Map<Partition, List<Stretch>> read = stretches.drain();
    handle.tell(
        reader -> {
          reader.read(read);
          event.accept(reader);
        });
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
    Set<Partition> additions = Move.of(Move.Kind.ADD, moves);
    Set<Partition> released = Move.of(Move.Kind.RELEASE, moves);
    forget(released);
    try {
      if (!additions.isEmpty() || !released.isEmpty()) {
        consumer.reassign(additions, released);
      }
      moves.keySet().stream()
          .filter(partition -> !released.contains(partition))
          .forEach(partition -> start(partition, Objects.requireNonNull(moves.get(partition))));
    } catch (RuntimeException failure) {
      if (!additions.isEmpty()) {
        consumer.reassign(Collections.emptySet(), additions);
        forget(additions);
      }
      throw failure;
    }
    added.addAll(additions);
    trials.unproven.addAll(additions);
    tellStretches();
  }

  private void start(Partition partition, Move move) {
    seek(partition, move.start);
    if (move.kind == Move.Kind.ADD || move.kind == Move.Kind.REWIND) {
      moved.put(partition, move.start);
      unsought.remove(partition);
    }
  }

  /** The log's start may move before the first fetch, so the consumer is left to look it up. */
  private void seek(Partition partition, Start start) {
    trials.cancel(partition);
    stretches.restart(partition, start.offset(), false);
    if (start.source() == Start.Source.LOG_START) {
      consumer.seekToBeginning(partition);
    } else {
      consumer.seek(partition, start.offset());
    }
  }
}
