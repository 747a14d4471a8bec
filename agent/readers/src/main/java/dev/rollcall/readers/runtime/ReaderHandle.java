package dev.rollcall.readers.runtime;

import dev.rollcall.boot.StrictFailure;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.AssignmentChange;
import dev.rollcall.core.ReaderSpec;
import dev.rollcall.core.ReaderState;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.rules.SizeVerdict;
import dev.rollcall.core.rules.StreamFindings;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.StandingFindings;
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
import org.jspecify.annotations.Nullable;

/** One reader's link to the core, as its adapter uses it from the job's threads. */
public final class ReaderHandle {
  final ReaderSpec spec;
  final BooleanSupplier gone;

  private final Readers readers;
  private final Gauges gauges = new Gauges();
  private volatile ReaderStatus status = new ReaderStatus();
  private volatile boolean hasPlan;
  private volatile boolean wantsPositions;

  /** The core's thread alone uses these two. */
  private @Nullable Origin origin;

  private final StandingFindings said = new StandingFindings();

  ReaderHandle(Readers readers, ReaderSpec spec, BooleanSupplier gone) {
    this.readers = readers;
    this.spec = spec;
    this.gone = gone;
  }

  /** The reader has shown that it reads. Its first check starts in the background. */
  public void begin(Origin named) {
    tell(
        reader -> {
          origin = named;

          readers.sink.opened(named);
          reader.beganReading();
        });
  }

  /** An event that makes every plan void, until the core has taken it in. */
  public void tell(Consumer<ReaderState> event) {
    readers.loop.tell(spec, event, true);
  }

  /** An event that leaves plans as good as they were. */
  public void report(Consumer<ReaderState> event) {
    readers.loop.tell(spec, event, false);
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
      report(ReaderState::waitTimedOut);
    }
    return decided.get();
  }

  /** The latest status, or null while an event that may change its plan is on its way. */
  public @Nullable ReaderStatus plan() {
    return readers.loop.isUpToDate() ? status : null;
  }

  /** Whether there may be something to apply. It costs one volatile read. */
  public boolean hasPlan() {
    return hasPlan;
  }

  /** Whether a check has ended since {@link #reportPositions} was last called. */
  public boolean wantsPositions() {
    return wantsPositions;
  }

  public void reportBatch(Map<Partition, OffsetRange> ranges, Map<Partition, Long> positions) {
    report(
        reader -> {
          reader.batchSubmitted(ranges);
          reader.positioned(positions);
        });
  }

  public void reportPositions(Map<Partition, Long> positions) {
    wantsPositions = false;
    report(reader -> reader.positioned(positions));
  }

  /** The partitions whose backlog is not yet processed. */
  public Set<Partition> catchingUp() {
    return status.catchingUp;
  }

  public boolean mayPace(Partition partition) {
    return !status.unpaced.contains(partition);
  }

  /** Has the adapter set the fetch size, if the plan raises it. */
  public void applyRaise(
      ReaderStatus plan,
      KafkaSettings kafka,
      Supplier<Fetcher> fetcher,
      ObjLongConsumer<String> set) {
    SizeVerdict verdict = plan.raise;
    if (verdict == null || !readers.settings().repairs()) {
      return;
    }
    String property = fetcher.get().property();
    Finding outcome;
    try {
      kafka.raise(property, verdict.raiseTo(), () -> set.accept(property, verdict.raiseTo()));
      outcome = Objects.requireNonNull(verdict.raised());
    } catch (RuntimeException | LinkageError failure) {
      kafka.forbidRaise();
      outcome = StreamFindings.notApplied("raise the fetch size", failure);
    }
    Finding told = outcome;
    Fetcher changed = fetcher.get();
    tell(reader -> reader.fetcherChanged(changed, told));
  }

  /**
   * Has the adapter make the plan's moves, and returns those that were made. A reader that has got
   * past an expired offset by itself stays put.
   */
  public Map<Partition, AssignmentChange> applyMoves(
      ReaderStatus plan,
      Function<Set<Partition>, Map<Partition, Long>> positions,
      Consumer<Map<Partition, AssignmentChange>> make) {
    if (plan.moves.isEmpty() || !readers.settings().repairs()) {
      return new TreeMap<>();
    }
    Map<Partition, AssignmentChange> moves = new TreeMap<>(plan.moves);
    try {
      Map<Partition, Long> left = positions.apply(moves.keySet());
      moves
          .entrySet()
          .removeIf(move -> move.getValue().isOvertakenAt(left.getOrDefault(move.getKey(), -1L)));
      make.accept(moves);
      tell(
          reader -> {
            reader.positioned(left);
            reader.moved(moves, left);
          });
      return moves;
    } catch (RuntimeException | LinkageError failure) {
      tell(reader -> reader.moveFailed(failure));
      return new TreeMap<>();
    }
  }

  /** Waits until what was told has reached the sinks, since the job may be about to end. */
  public void flushFindings(Timer timer) {
    waitFor(readers.loop::isUpToDate, timer);
  }

  /** Waits for that, and for the ledger's writes. */
  public void flush(Timer timer) {
    waitFor(() -> readers.loop.isUpToDate() && readers.loop.ledger.isIdle(), timer);
  }

  /** In strict mode, fails the job if an ERROR finding stands. */
  public void enforce() {
    Finding worst = readers.settings().mode() == Mode.STRICT ? worst() : null;
    if (worst != null && worst.level() == Level.ERROR) {
      throw new StrictFailure(worst.line());
    }
  }

  /** The most serious finding that stands, or null. */
  public @Nullable Finding worst() {
    List<Finding> standing = status.findings;
    return standing.isEmpty() || readers.settings().mode() == Mode.OFF ? null : standing.get(0);
  }

  public void close() {
    readers.loop.close(this);
  }

  /** The findings go out first: a job that sees the status may end at once. */
  void publish(ReaderStatus decided) {
    Origin named = Objects.requireNonNull(origin);
    for (Finding gone : said.absentFrom(decided.findings)) {
      said.remove(gone);
      readers.sink.resolved(named, gone);
    }
    for (Finding finding : decided.findings) {
      if (!finding.saysTheSameAs(said.put(finding))) {
        readers.sink.found(named, finding);
      }
    }
    decided.gauges.forEach(gauges::set);
    if (decided.record != null) {
      readers.sink.recorded(named, decided.record);
    }
    if (decided.checkEnded) {
      readers.sink.checked(named, decided.findings, gauges);
      wantsPositions = true;
    }
    status = decided;
    hasPlan = decided.hasPlan();
  }

  void withdrawPlan() {
    ReaderStatus without = new ReaderStatus();
    without.findings.addAll(status.findings);
    without.catchingUp.addAll(status.catchingUp);
    status = without;
    hasPlan = false;
  }

  void ifBegun(Consumer<Origin> use) {
    if (origin != null) {
      use.accept(origin);
    }
  }

  private boolean waitFor(BooleanSupplier condition, Timer timer) {
    long from = readers.now();
    long left = readers.settings().timeoutMillis() - timer.spentMillis.get();
    boolean holds = readers.threads.await(condition, Math.max(0, left));
    timer.spentMillis.addAndGet(readers.now() - from);
    return holds;
  }
}
