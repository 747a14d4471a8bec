package dev.rollcall.readers.runtime;

import dev.rollcall.boot.StrictFailure;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Event;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.FetcherChanged;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.ReaderEvent.MoveFailed;
import dev.rollcall.core.ReaderEvent.Moved;
import dev.rollcall.core.ReaderEvent.Noticed;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.WaitTimedOut;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.sizes.SizeVerdict;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.Detour;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.Words;
import dev.rollcall.readers.sinks.FindingSinks;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One reader's link to the core, as its adapter uses it from the job's threads. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class ReaderHandle {
  private final PublishedStatus status;
  private final CoreLoop loop;
  private final FindingSinks sinks;
  private final Threads threads;
  private final Supplier<Settings> settings;

  /** The reader has shown that it reads. Its first check starts in the background. */
  public void begin(Origin origin) {
    loop.begin(status, origin);
  }

  /**
   * Events that make every plan void, until the core has taken them in. It does that in one step.
   */
  public void tell(ReaderEvent... events) {
    loop.tell(Event.of(status.spec, events), true);
  }

  /** Events that leave plans as good as they were. */
  public void report(ReaderEvent... events) {
    loop.tell(Event.of(status.spec, events), false);
  }

  /** Waits until all that was told is decided. Returns the plan, if there is a valid one. */
  public @Nullable ReaderStatus await(Timer timer) {
    AtomicReference<@Nullable ReaderStatus> decided = new AtomicReference<>();
    BooleanSupplier isDecided =
        () -> {
          ReaderStatus current = plan();
          decided.set(current);
          return current != null && !current.waiting;
        };
    if (!waitFor(isDecided, timer)) {
      report(new WaitTimedOut());
    }
    return decided.get();
  }

  /** The latest status, or null while an event that may change its plan is on its way. */
  public @Nullable ReaderStatus plan() {
    return loop.isUpToDate() ? status.latest : null;
  }

  /** Whether there may be something to apply. It costs one volatile read. */
  public boolean hasPlan() {
    return status.hasPlan;
  }

  /** Whether a check has ended since {@link #reportPositions} was last called. */
  public boolean wantsPositions() {
    return status.wantsPositions;
  }

  public void reportPositions(Map<Partition, Long> positions) {
    status.wantsPositions = false;
    report(new Positioned(positions));
  }

  /** The partitions whose backlog is not yet processed. */
  public Set<Partition> catchingUp() {
    return status.latest.catchingUp;
  }

  public boolean mayPace(Partition partition) {
    return !status.latest.unpaced.contains(partition);
  }

  /** Where a large record may hold a consumer up in silence, each with the size to try. */
  public List<LargeRecord> stalled() {
    return status.latest.stalled;
  }

  /** Whether there may be something to replay. It costs one volatile read. */
  public boolean hasReplays() {
    return !status.latest.replays.isEmpty();
  }

  /**
   * Cuts a slice from each range that is to be replayed, and waits until the ledger has it. Returns
   * the detours that the reader must now take, and whose end it must tell.
   *
   * @param liveOffsets where the reader stands in those of the partitions that can take a detour
   * @param millis the time that one slice is for
   */
  public Map<Partition, Detour> beginDetours(
      Function<Set<Partition>, Map<Partition, Long>> liveOffsets, long millis, Timer timer) {
    Map<Partition, Detour> detours = new TreeMap<>();
    ReaderStatus plan = hasReplays() && settings.get().repairs() ? plan() : null;
    if (plan == null) {
      return detours;
    }
    long rate = settings.get().catchUpRate();
    Map<Partition, Long> live = liveOffsets.apply(plan.replays.keySet());
    plan.replays.forEach(
        (partition, range) -> {
          long most =
              rate == 0 || plan.unpaced.contains(partition)
                  ? range.size()
                  : Math.max(1, rate * millis / 1_000);
          long offset = live.getOrDefault(partition, 0L);
          OffsetRange slice =
              new OffsetRange(
                  range.from(), Math.min(offset, range.from() + Math.min(most, range.size())));
          if (slice.size() > 0) {
            detours.put(partition, new Detour(slice, offset));
          }
        });
    if (!detours.isEmpty()) {
      keepRecorded(detours, timer);
    }
    return detours;
  }

  /** Has the adapter set the fetch size, if the plan raises it. */
  public void applyRaise(
      ReaderStatus plan,
      KafkaSettings kafka,
      Supplier<Fetcher> fetcher,
      ObjLongConsumer<String> set) {
    SizeVerdict verdict = plan.raise;
    if (verdict == null || !settings.get().repairs()) {
      return;
    }
    String property = fetcher.get().property();
    ReaderEvent outcome;
    try {
      kafka.raise(property, verdict.raiseTo(), () -> set.accept(property, verdict.raiseTo()));
      outcome = new Noticed(Objects.requireNonNull(verdict.raised()));
    } catch (RuntimeException | LinkageError failure) {
      kafka.forbidRaise();
      outcome =
          new Hindered(StreamFindings.notApplied("raise the fetch size", Words.cause(failure)));
    }
    tell(outcome, new FetcherChanged(fetcher.get()));
  }

  /**
   * Has the adapter make the plan's moves, and returns those that were made. A reader that has got
   * past an expired offset by itself stays put.
   */
  public Map<Partition, AssignmentChange> applyMoves(
      ReaderStatus plan,
      Function<Set<Partition>, Map<Partition, Long>> positions,
      Consumer<Map<Partition, AssignmentChange>> make) {
    if (plan.moves.isEmpty() || !settings.get().repairs()) {
      return new TreeMap<>();
    }
    Map<Partition, AssignmentChange> moves = new TreeMap<>(plan.moves);
    try {
      Map<Partition, Long> left = positions.apply(moves.keySet());
      moves
          .entrySet()
          .removeIf(move -> move.getValue().isOvertakenAt(left.getOrDefault(move.getKey(), -1L)));
      make.accept(moves);
      tell(new Positioned(left), new Moved(moves, left));
      return moves;
    } catch (RuntimeException | LinkageError failure) {
      tell(new MoveFailed(Words.cause(failure)));
      return new TreeMap<>();
    }
  }

  /** Waits until what was told has reached the sinks, since the job may be about to end. */
  public void flushFindings(Timer timer) {
    waitFor(loop::isUpToDate, timer);
  }

  /** Waits for that, and for the ledger's writes. */
  public void flush(Timer timer) {
    waitFor(() -> loop.isUpToDate() && loop.ledger.isIdle(), timer);
  }

  /** In strict mode, fails the job if an ERROR finding stands. */
  public void enforce() {
    Finding worst = settings.get().mode() == Mode.STRICT ? worst() : null;
    if (worst != null && worst.level() == Level.ERROR) {
      throw new StrictFailure(worst.line());
    }
  }

  /** The most serious finding that stands, or null. */
  public @Nullable Finding worst() {
    List<Finding> standing = status.latest.findings;
    return standing.isEmpty() || settings.get().mode() == Mode.OFF ? null : standing.get(0);
  }

  /** The findings that show how far a replay has come. */
  public List<Finding> replaying() {
    return status.latest.findings.stream()
        .filter(finding -> finding.code() == Code.REPLAYING)
        .collect(Collectors.toList());
  }

  /** Runs as the JVM ends, on another thread. It must not keep the job's objects alive. */
  public void atExit(Runnable tellTheRest) {
    status.atExit = tellTheRest;
  }

  public void close() {
    loop.close(status);
  }

  private void keepRecorded(Map<Partition, Detour> detours, Timer timer) {
    tell(new ReaderEvent.DetoursPlanned(new TreeMap<>(detours)));
    Set<Partition> unrecorded = new HashSet<>(detours.keySet());
    waitFor(
        () -> {
          ReaderStatus current = plan();
          if (current != null) {
            unrecorded.removeIf(
                partition ->
                    Objects.equals(current.recordedDetours.get(partition), detours.get(partition)));
          }
          return current != null && (unrecorded.isEmpty() || !current.awaitsLedger);
        },
        timer);
    if (!unrecorded.isEmpty()) {
      detours.keySet().removeAll(unrecorded);
      tell(new ReaderEvent.DetoursEnded(unrecorded, DetourEnd.UNUSED));
    }
  }

  private boolean waitFor(BooleanSupplier condition, Timer timer) {
    long from = threads.now();
    long left = settings.get().timeoutMillis() - timer.spentMillis.get();
    boolean holds = threads.await(condition, Math.max(0, left));
    sinks.awaitDelivery(left - (threads.now() - from));
    timer.spentMillis.addAndGet(threads.now() - from);
    return holds;
  }
}
