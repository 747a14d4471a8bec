package dev.rollcall.watch;

import dev.rollcall.boot.StrictFailure;
import dev.rollcall.findings.Board;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Gauges;
import dev.rollcall.findings.Level;
import dev.rollcall.findings.Origin;
import dev.rollcall.model.Partition;
import dev.rollcall.settings.Mode;
import dev.rollcall.settings.Settings;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One stream's watch, as its adapter uses it from the job's threads. */
public final class StreamWatch {
  final Origin origin;
  final Traits traits;
  final Holdings holdings;
  final Reader reader;
  final Board board;
  final TopicWatches topics;
  final Changes changes;
  final Gauges gauges = new Gauges();
  final SizeCheck size;
  final Agenda agenda = new Agenda();

  private final Watches watches;
  private final AtomicBoolean failedBefore = new AtomicBoolean();

  StreamWatch(Watches watches, Origin origin, Traits traits, Holdings holdings, Reader reader) {
    this.watches = watches;
    this.origin = origin;
    this.traits = traits;
    this.holdings = holdings;
    this.reader = reader;
    this.board = new Board(origin, watches.outlets);
    this.size = new SizeCheck(board, gauges);
    this.topics = new TopicWatches(t -> new TopicWatch(t, board, watches.desk, origin.job()));
    this.changes = new Changes(this, watches);
  }

  public TopicWatches topics() {
    return topics;
  }

  public Changes changes() {
    return changes;
  }

  /**
   * Waits for the check that was last asked for, but no longer than what is left of the timeout.
   */
  public void await() {
    Settings settings = watches.settings();
    boolean silent = settings.mode() == Mode.OFF || isWhollyExcluded(settings);
    if (silent || agenda.await(settings.timeoutMillis())) {
      return;
    }
    holdings.topics().stream()
        .filter(topic -> !settings.excludes(topic))
        .forEach(topic -> topics.get(topic).late.headStarts.take());
    if (agenda.isOverdue()) {
      cannot("cluster", StreamFindings.late(holdings.topics(), settings.timeoutMillis()));
      // The answer may have come in just now, and then only another check withdraws this.
      watches.ask(this, false);
    }
  }

  /** The stream is running, so the next wait has the whole timeout again. */
  public void renewPatience() {
    agenda.renewPatience();
  }

  /** Checks now, and waits for it. */
  public void checkNow() {
    watches.ask(this, true);
    await();
  }

  /** In strict mode, fails the job if an ERROR finding stands. */
  public void enforce() {
    Finding worst = watches.settings().mode() == Mode.STRICT ? worst() : null;
    if (worst != null && worst.level() == Level.ERROR) {
      throw new StrictFailure(worst.line());
    }
  }

  /** The holdings have changed. If a partition's start may hang on it, this waits for a check. */
  public void holdingsChanged() {
    Settings settings = watches.settings();
    boolean decisive = settings.skipsExpired() || settings.mode() == Mode.STRICT;
    for (String topic : holdings.topics()) {
      TopicWatch known = topics.find(topic);
      decisive |=
          traits.resetSkips
              && !settings.excludes(topic)
              && (known == null || known.late.hasCandidates(holdings.copyOf(topic), traits.style));
    }
    watches.ask(this, decisive || traits.style.subscribes());
    watches.askSiblingsOf(this);
    if (decisive) {
      await();
    }
  }

  /** Says that a backlog is read, and has the verdict brought up to date. */
  public void caughtUp(Map<Partition, Long> at) {
    topics.caughtUp(at);
    watches.ask(this, topics.catchingUp().isEmpty());
  }

  /** The job failed to process from these offsets on. It may end as soon as this returns. */
  public void failed(Map<Partition, Long> from, long deadline) {
    topics.failed(from);
    if (!failedBefore.getAndSet(true)) {
      suspect(from, deadline);
    }
  }

  /** The client has said that the records at these offsets are too large. */
  public void blockedAt(Map<Partition, Long> offsets) {
    if (size.know(offsets)) {
      suspect(offsets, watches.deadline());
    }
  }

  /** Says that nothing can be changed in this stream. */
  public void leftAlone(String why) {
    cannot("hooks", StreamFindings.leftAlone(origin.stream(), why));
  }

  /** The most serious finding that stands, or null. */
  public @Nullable Finding worst() {
    List<Finding> standing = board.standing();
    return standing.isEmpty() || watches.settings().mode() == Mode.OFF ? null : standing.get(0);
  }

  /** Ends the watch, and waits for the ledger until the {@link Watches#deadline() deadline}. */
  public void close(long deadline) {
    watches.close(this);
    topics.flush(deadline);
  }

  /** Says what could not be done, which also withdraws {@code STREAM_OK}. */
  void cannot(String scope, Finding finding) {
    board.settle(StreamCheck.VERDICT, Collections.emptyList());
    board.settle(scope, finding);
  }

  /** Whether all that was decided is applied and read, for the holdings of this version. */
  boolean isSettled(int version) {
    return !changes.areUnderWay() && holdings.version() == version && topics.catchingUp().isEmpty();
  }

  /** The partitions where retention could overtake the job between two checks, and end it. */
  Set<Partition> exposed() {
    Set<Partition> exposed = new HashSet<>();
    if (traits.style.isDirectStream()) {
      topics.catchingUp().stream().filter(holdings::holds).forEach(exposed::add);
      exposed.addAll(changes.planned());
    }
    return exposed;
  }

  /** A record at or after these offsets may be too large. This waits for the answer. */
  private void suspect(Map<Partition, Long> from, long deadline) {
    if (size.suspect(from)) {
      agenda.renewPatience();
      watches.ask(this, true);
      agenda.await(TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
    }
    topics.flush(deadline);
  }

  private boolean isWhollyExcluded(Settings settings) {
    return traits.pattern == null && holdings.topics().stream().allMatch(settings::excludes);
  }
}
