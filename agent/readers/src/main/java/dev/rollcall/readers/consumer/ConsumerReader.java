package dev.rollcall.readers.consumer;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Commits;
import dev.rollcall.core.ReaderEvent.Consumed;
import dev.rollcall.core.ReaderEvent.FirstRecords;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.PollFailed;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.Reopened;
import dev.rollcall.core.ReaderEvent.Revoked;
import dev.rollcall.core.ReaderEvent.Sought;
import dev.rollcall.core.ReaderEvent.TakenOver;
import dev.rollcall.core.ReaderEvent.WentOn;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A consumer from its {@code assign} or {@code subscribe} on. It is checked once it polls. */
public abstract class ConsumerReader {

  private static final long REPORT_EVERY_MILLIS = 250;

  /** Looking at a thousand positions too often would slow the job. */
  private static final int PARTITIONS_PER_MILLISECOND = 2;

  final Readers readers;
  final ConsumerControl consumer;
  final Timer timer = new Timer();
  final ConsumedRanges consumedRanges = new ConsumedRanges();
  final AddedRecordsGuard guard;
  final ConsumerDetours detours;
  final LoneFetch loneFetch;
  final PendingReleases releases = new PendingReleases();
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
  private final Map<Partition, StartOffset> moved = new HashMap<>();

  /** Own partitions that have returned no record yet. */
  private final Set<Partition> unread = new HashSet<>();

  private final Set<Partition> unsought = new HashSet<>();

  /** Of the partitions that it is letting go of. */
  private final Map<Partition, Long> lastPositions = new HashMap<>();

  private final FirstPolls firstPolls = new FirstPolls();
  private @Nullable Map<Partition, Long> lastFailure;
  private boolean entering;
  private boolean hasCommitted;
  private long nextReportAt;

  ConsumerReader(Readers readers, ConsumerControl consumer, ReaderHandle handle) {
    this.readers = readers;
    this.consumer = consumer;
    this.handle = handle;
    this.guard = new AddedRecordsGuard(consumer, consumedRanges);
    this.loneFetch = new LoneFetch(consumer, readers);
    this.detours = new ConsumerDetours(consumer, () -> this.handle, readers::now);
  }

  /** Whether this poll shows that the consumer reads, and does not just look up offsets. */
  abstract boolean showsItReads(boolean pollWaits);

  /** Whether the job expects no records now. */
  boolean isPaused() {
    return false;
  }

  /** Whether the partition's records would reach the job now. */
  boolean mayTakeDetour(Partition partition) {
    return false;
  }

  /** Runs before the job waits for its starts to be judged. */
  void deciding() {}

  /** Runs once the job is done with a poll's result. */
  void judgeWatchedPolls() {}

  /** Runs on each poll that has something to do, once the reader has begun. */
  void polling() {}

  /** This is all that an empty poll costs while nothing changes. */
  public final boolean needsAttention() {
    return busy
        || !releases.pending.isEmpty()
        || handle.hasPlan()
        || handle.wantsPositions()
        || detours.areDue()
        || loneFetch.needsAttention(handle);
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
        firstPolls.areRunning()
            || entering
            || consumedRanges.isBusy()
            || !handle.catchingUp().isEmpty();
    busy = follows || guard.areOpen();
    polling();
    if (enters
        || handle.wantsPositions()
        || consumedRanges.isFull()
        || (follows && readers.now() >= nextReportAt)) {
      report();
    }
    if (detours.areDue() && !firstPolls.areRunning()) {
      // The core must not take the live offset for one that the job has gone back from.
      report();
      detours.begin(this::mayTakeDetour, timer);
    }
    busy |= detours.needAttention();
    if (loneFetch.needsAttention(handle)) {
      loneFetch.beforePoll(handle, held());
    }
    timer.renew();
  }

  /** The detours that a poll's result has records of. Those beyond their slices must be dropped. */
  public final Map<Partition, Detour> detoursAmong(Set<Partition> returned) {
    return detours.among(returned);
  }

  /** The trial that a poll's result calls for, which the job must then get in its place. */
  public final @Nullable WatchedPoll watchedPollFor(Map<Partition, OffsetRange> returned) {
    return guard.calledFor(returned);
  }

  public final void afterPoll(
      Map<Partition, OffsetRange> returned, @Nullable WatchedPoll watchedPoll) {
    busy = true;
    detours.returned(returned);
    if (watchedPoll != null) {
      guard.begin(watchedPoll);
      firstPolls.returnedWatched();
    }
    Map<Partition, Long> first = new HashMap<>();
    returned.forEach(
        (partition, range) -> {
          if (watchedPoll == null || !watchedPoll.ranges.containsKey(partition)) {
            consumedRanges.returned(partition, range);
          }
          reached(partition, range.until());
          if (unread.remove(partition)) {
            first.put(partition, range.from());
          }
        });
    if (!first.isEmpty()) {
      firstPolls.returned(first);
      handle.tell(new FirstRecords(first));
    }
  }

  /** The job is about to commit, or to read a position. */
  public void storing() {
    guard.passFinished();
  }

  /** The job commits, so a start without a commit would be a loss. */
  public final void committing() {
    if (begun && !hasCommitted) {
      hasCommitted = true;
      handle.report(new Commits());
    }
  }

  /** The job is about to seek. A negative offset is a {@link SeekTarget}. */
  public void seeking(Partition partition, long offset) {
    boolean jobsOwn = moved.remove(partition) == null && own.contains(partition);
    boolean first = unsought.remove(partition);
    if (jobsOwn
        && firstPolls.seeking(partition, offset, unsought.isEmpty())
        && !opening.contains(partition)) {
      reopen();
    }
    guard.seeking(partition, offset);
    consumedRanges.restart(partition, offset, !opening.contains(partition));
    reached(partition, offset);
    // A later seek in another partition may open this one again.
    choices.put(partition, offset);
    if (first && !opening.contains(partition)) {
      handle.tell(new Sought(partition));
      consumedRanges.tellOfSeek(partition);
      busy = true;
    }
  }

  /** Returns whether a poll that has refused these records should be made again. */
  final boolean triesAgain(Map<Partition, Long> tooLarge) {
    return begun && loneFetch.refused(tooLarge, held());
  }

  /** A poll is throwing, and the job may then end. One that tries again does not wait again. */
  public final void pollFailed(Map<Partition, Long> tooLarge) {
    if (begun && !tooLarge.equals(lastFailure)) {
      lastFailure = tooLarge;
      Timer atFailure = new Timer();
      report();
      handle.tell(new PollFailed(tooLarge));
      handle.await(atFailure);
      handle.flush(atFailure);
    }
  }

  /** The consumer is about to be closed, and may commit its positions. */
  public final void closing() {
    if (begun) {
      detours.closing();
      guard.passFinished();
      standAt(held());
    }
  }

  public final void close() {
    tellConsumed();
    handle.report(takeLastPositions());
    handle.close();
    if (begun) {
      handle.flush(new Timer());
    }
  }

  final void gained(Collection<Partition> partitions, Map<String, Integer> topicSizes) {
    Set<Partition> takenOver = new HashSet<>(partitions);
    takenOver.retainAll(added);
    if (!takenOver.isEmpty()) {
      guard.judge(readers.now());
      consumedRanges.confirm();
      tellConsumed();
    }
    Map<Partition, Long> positions =
        takenOver.isEmpty() ? Collections.emptyMap() : detours.livePositions(takenOver);
    own.addAll(partitions);
    partitions.forEach(guard::knownToTheJob);
    choices.keySet().removeAll(new HashSet<>(partitions));
    added.removeAll(takenOver);
    Arrays.asList(opening, unread, unsought).forEach(some -> some.addAll(partitions));
    busy = true;
    handle.tell(new TakenOver(takenOver, positions), new Assigned(partitions, topicSizes));
  }

  final void lost(Collection<Partition> partitions) {
    if (!partitions.isEmpty()) {
      forget(partitions);
      tellAfterConsumed(new Revoked(partitions));
    }
  }

  /** Tells the job's choices. Returns whether any partition was opening. */
  final boolean endOpening() {
    if (opening.isEmpty()) {
      return false;
    }
    Map<Partition, Long> made = new HashMap<>(choices);
    made.keySet().retainAll(opening);
    if (made.containsValue(SeekTarget.UNKNOWN)) {
      consumer
          .positions(opening)
          .forEach((partition, at) -> made.replace(partition, SeekTarget.UNKNOWN, at));
    }
    // A job that finds no record since some time means to leave that partition at its end.
    consumer.askedByTime().stream()
        .filter(opening::contains)
        .forEach(partition -> made.putIfAbsent(partition, SeekTarget.UNKNOWN));
    consumer.askedByTime().clear();
    firstPolls.opened(!made.isEmpty());
    entering = true;
    opening.clear();
    choices.clear();
    unsought.addAll(made.keySet());
    handle.tell(new Opened(made));
    return true;
  }

  final void begin() {
    begun = true;
    handle.begin(consumer.origin());
    handle.atExit(consumedRanges.tellingAll(handle));
  }

  /** Waits for the starts to be judged, and applies what came of it in time. */
  final void decide(boolean enforces) {
    deciding();
    ReaderStatus plan = handle.await(timer);
    if (enforces) {
      handle.enforce();
    }
    apply(plan);
    handle.tell(new WentOn());
  }

  /** The job is done with what the last poll returned, unless it has thrown that away. */
  void endLastPoll() {
    detours.endLastPoll();
    if (firstPolls.takeThrownAway()) {
      consumedRanges.dropInFlight();
      new HashMap<>(moved).forEach(this::startAgain);
    } else {
      judgeWatchedPolls();
    }
    consumedRanges.confirm();
  }

  final Set<Partition> held() {
    return Stream.concat(own.stream(), added.stream()).collect(Collectors.toSet());
  }

  final void apply(@Nullable ReaderStatus plan) {
    if (plan == null || !plan.hasPlan()) {
      return;
    }
    if (!isPaused() || AssignmentChange.of(AssignmentChange.Kind.ADD, plan.moves).isEmpty()) {
      handle.applyMoves(plan, detours::livePositions, this::make);
    }
    busy = true;
    handle.flushFindings(timer);
  }

  private void report() {
    Map<Partition, Long> positions = detours.livePositions(held());
    nextReportAt =
        readers.now()
            + Math.max(REPORT_EVERY_MILLIS, positions.size() / PARTITIONS_PER_MILLISECOND);
    consumedRanges.standsAt(positions);
    tellConsumed();
    if (handle.wantsPositions()) {
      handle.reportPositions(positions);
    }
  }

  private void tellConsumed() {
    consumedRanges.tell(handle);
  }

  /**
   * The positions lie beyond the last poll's result, which the job may or may not have processed.
   */
  private void standAt(Collection<Partition> partitions) {
    Map<Partition, Long> positions = detours.livePositions(partitions);
    consumedRanges.standsAt(positions);
    lastPositions.putAll(positions);
  }

  private Positioned takeLastPositions() {
    Positioned event = new Positioned(new HashMap<>(lastPositions));
    lastPositions.clear();
    return event;
  }

  /** In one step, so that no verdict comes between the two. */
  final void tellAfterConsumed(ReaderEvent event) {
    handle.tell(new Consumed(consumedRanges.drain()), takeLastPositions(), event);
  }

  final void forget(Collection<Partition> partitions) {
    if (begun) {
      standAt(partitions);
    }
    for (Partition partition : partitions) {
      guard.end(partition);
      detours.forget(partition);
      consumedRanges.forget(partition);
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
    again.forEach(consumedRanges::forget);
    tellConsumed();
    busy = true;
    handle.tell(new Reopened(again));
  }

  void make(Map<Partition, AssignmentChange> moves) {
    for (Map.Entry<Partition, AssignmentChange> entry : moves.entrySet()) {
      AssignmentChange move = entry.getValue();
      Long stored =
          move.kind == AssignmentChange.Kind.RETURN
              ? consumer.positions(Collections.singleton(entry.getKey())).get(entry.getKey())
              : null;
      seek(entry.getKey(), move.start);
      if (stored != null) {
        detours.sentOn(entry.getKey(), stored, move.start.offset());
      }
      if (move.kind == AssignmentChange.Kind.ADD || move.kind == AssignmentChange.Kind.REWIND) {
        moved.put(entry.getKey(), move.start);
        unsought.remove(entry.getKey());
      }
    }
    tellConsumed();
  }

  /** A job that has asked for the partition by time, and made no seek, means to be at its end. */
  private void startAgain(Partition partition, StartOffset start) {
    if (own.contains(partition) && consumer.askedByTime().contains(partition)) {
      seeking(partition, start.bounds().end());
      consumer.seek(partition, start.bounds().end());
    } else {
      seek(partition, start);
    }
  }

  /** The log's start may move before the first fetch, so the consumer is left to look it up. */
  private void seek(Partition partition, StartOffset start) {
    detours.forget(partition);
    guard.cancel(partition);
    reached(partition, start.offset());
    consumedRanges.restart(partition, start.offset(), false);
    if (start.source() == StartOffset.Source.LOG_START) {
      consumer.seekToBeginning(partition);
    } else {
      consumer.seek(partition, start.offset());
    }
  }
}
