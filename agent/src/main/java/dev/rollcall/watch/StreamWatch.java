package dev.rollcall.watch;

import dev.rollcall.boot.StrictFailure;
import dev.rollcall.findings.Board;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Gauges;
import dev.rollcall.findings.Level;
import dev.rollcall.findings.Origin;
import dev.rollcall.model.Partition;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.SizeVerdict;
import dev.rollcall.settings.Mode;
import dev.rollcall.settings.Settings;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One stream's watch, as its adapter uses it from the job's threads. */
public final class StreamWatch {
  final Origin origin;
  final Traits traits;
  final Holdings holdings;
  final Reader reader;
  final Board board;
  final TopicWatches topics;
  final Gauges gauges = new Gauges();
  final SizeCheck size;
  final Agenda agenda = new Agenda();

  private final Watches watches;
  private final AtomicReference<@Nullable Plan> plan = new AtomicReference<>();
  private final AtomicReference<@Nullable SizeVerdict> raise = new AtomicReference<>();
  private final AtomicBoolean failedBefore = new AtomicBoolean();
  private volatile boolean applying;

  StreamWatch(Watches watches, Origin origin, Traits traits, Holdings holdings, Reader reader) {
    this.watches = watches;
    this.origin = origin;
    this.traits = traits;
    this.holdings = holdings;
    this.reader = reader;
    this.board = new Board(origin, watches.outlets);
    this.size = new SizeCheck(board, gauges);
    this.topics = new TopicWatches(t -> new TopicWatch(t, board, watches.desk, origin.job()));
  }

  public TopicWatches topics() {
    return topics;
  }

  /**
   * Waits for the check that was last asked for, but no longer than what is left of the timeout.
   */
  public void await() {
    Settings settings = watches.settings();
    boolean silent = settings.mode() == Mode.OFF || isWhollyExcluded(settings);
    if (!silent && !agenda.await(settings.timeoutMillis()) && agenda.isOverdue()) {
      board.settle("cluster", StreamFindings.late(holdings.topics(), settings.timeoutMillis()));
      // The answer may have come in just now, and then only another check withdraws this.
      watches.ask(this, false);
    }
  }

  /** The stream is running, so the next wait has the whole timeout again. */
  public void renewPatience() {
    agenda.renewPatience();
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

  /** Checks now, and waits for it. */
  public void checkNow() {
    watches.ask(this, true);
    await();
  }

  /** Whether there is something to apply. It costs two volatile reads. */
  public boolean hasChanges() {
    return plan.get() != null || raise.get() != null;
  }

  /** Has the adapter raise the fetch size, if a check has decided to. */
  public void applyRaise(LongConsumer setFetchSize) {
    applying = true;
    SizeVerdict verdict = raise.getAndSet(null);
    Finding raised = verdict == null ? null : verdict.raised();
    if (verdict != null && raised != null && watches.settings().repairs()) {
      if (attempt("raise the fetch size", () -> setFetchSize.accept(verdict.raiseTo()))) {
        board.announce(raised);
      }
    }
    finishApplying(verdict != null);
  }

  /** Has the adapter apply the plan, if there is one and the holdings are still as it saw them. */
  public void applyPlan(Consumer<Plan> apply) {
    applying = true;
    Plan taken = plan.getAndSet(null);
    boolean askAgain = taken != null;
    if (taken != null && taken.version == holdings.version() && watches.settings().repairs()) {
      askAgain = attempt("change the partitions", () -> apply.accept(taken));
      if (askAgain) {
        holdings.accept(taken);
        taken.applied();
        topics.refresh();
        watches.askSiblingsOf(this);
      }
    }
    finishApplying(askAgain);
  }

  /**
   * Adds one partition ahead of the plan, if it is in there, since the job has an offset for it.
   */
  public void addAtJobsOffset(Partition partition, Runnable assign) {
    Plan pending = plan.get();
    if (pending != null
        && pending.additions().containsKey(partition)
        && attempt("change the partitions", assign)) {
      holdings.add(partition);
      board.announce(PartitionFindings.addedForSeek(partition));
    }
  }

  /** Says that nothing can be changed in this stream. */
  public void leftAlone(String why) {
    board.settle("verdict", Collections.emptyList());
    board.settle("hooks", StreamFindings.leftAlone(origin.stream(), why));
  }

  /** Runs a step of the adapter's. A failure becomes a finding, and false. */
  private boolean attempt(String what, Runnable step) {
    try {
      step.run();
    } catch (StrictFailure onPurpose) {
      throw onPurpose;
    } catch (RuntimeException | LinkageError failure) {
      board.settle("verdict", Collections.emptyList());
      board.settle(what, StreamFindings.notApplied(what, failure));
      return false;
    }
    board.settle(what, Collections.emptyList());
    return true;
  }

  /** The job failed to process from these offsets on. It may end as soon as this returns. */
  public void failed(Map<Partition, Long> from) {
    topics.failed(from);
    if (!failedBefore.getAndSet(true)) {
      suspect(from);
    }
  }

  /** The client has said that the records at these offsets are too large. */
  public void blockedAt(Map<Partition, Long> offsets) {
    if (size.know(offsets)) {
      suspect(offsets);
    }
  }

  /** A record at or after these offsets may be too large. This waits for the answer. */
  private void suspect(Map<Partition, Long> from) {
    if (size.suspect(from)) {
      agenda.renewPatience();
      checkNow();
    }
    topics.flush(watches.settings().timeoutMillis());
  }

  /** The most serious finding that stands, or null. */
  public @Nullable Finding worst() {
    List<Finding> standing = board.standing();
    return standing.isEmpty() || watches.settings().mode() == Mode.OFF ? null : standing.get(0);
  }

  public void close() {
    watches.close(this);
    topics.flush(watches.settings().timeoutMillis());
  }

  void offer(Plan checked) {
    topics.refresh();
    plan.set(checked.isEmpty() ? null : checked);
    if (checked.isEmpty()) {
      holdings.accept(checked);
    }
  }

  void offer(SizeVerdict verdict) {
    raise.set(verdict.raiseTo() > 0 ? verdict : null);
  }

  /** Whether all that was decided is applied, for the holdings of this version. */
  boolean isSettled(int version) {
    return !isChanging() && holdings.version() == version && topics.catchingUp().isEmpty();
  }

  boolean isChanging() {
    return hasChanges() || applying;
  }

  /** The partitions where retention could overtake the job between two checks, and end it. */
  Set<Partition> exposed() {
    Set<Partition> exposed = new HashSet<>();
    Plan pending = plan.get();
    if (traits.style.isDirectStream()) {
      topics.catchingUp().stream().filter(holdings::holds).forEach(exposed::add);
      exposed.addAll(pending == null ? Collections.emptySet() : pending.starts().keySet());
    }
    return exposed;
  }

  /** Says that a backlog is read, and has the verdict brought up to date. */
  public void caughtUp(Map<Partition, Long> at) {
    topics.caughtUp(at);
    watches.ask(this, topics.catchingUp().isEmpty());
  }

  private void finishApplying(boolean askAgain) {
    applying = false;
    if (askAgain) {
      watches.refresh(this);
    }
  }

  private boolean isWhollyExcluded(Settings settings) {
    return traits.pattern == null && holdings.topics().stream().allMatch(settings::excludes);
  }
}
