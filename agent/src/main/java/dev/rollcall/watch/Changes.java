package dev.rollcall.watch;

import dev.rollcall.findings.Finding;
import dev.rollcall.model.Partition;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.SizeVerdict;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** What the checks have decided for one stream, until the job's own thread applies it. */
public final class Changes {
  private static final long OVERDUE_MILLIS = 60_000;

  private final StreamWatch stream;
  private final Watches watches;
  private final AtomicReference<@Nullable Plan> plan = new AtomicReference<>();
  private final AtomicReference<@Nullable SizeVerdict> raise = new AtomicReference<>();
  private volatile boolean applying;
  private volatile long pendingSince;

  Changes(StreamWatch stream, Watches watches) {
    this.stream = stream;
    this.watches = watches;
  }

  /** Whether there is something to apply. It costs two volatile reads. */
  public boolean arePending() {
    return plan.get() != null || raise.get() != null;
  }

  /** Has the adapter set a size property, if a check has decided to raise it. */
  public void applyRaise(ObjLongConsumer<String> set) {
    applying = true;
    SizeVerdict verdict = raise.getAndSet(null);
    Finding raised = verdict == null ? null : verdict.raised();
    if (verdict != null && raised != null && watches.settings().repairs()) {
      String property = stream.reader.fetcher().property();
      long bytes = verdict.raiseTo();
      Runnable step =
          () -> stream.traits.kafka.raise(property, bytes, () -> set.accept(property, bytes));
      if (attempt("raise the fetch size", step)) {
        stream.board.announce(raised);
      }
    }
    finish(verdict != null);
  }

  /** Has the adapter apply the plan, if there is one and the holdings are still as it saw them. */
  public void applyPlan(Consumer<Plan> apply) {
    applying = true;
    Plan taken = plan.getAndSet(null);
    boolean checkAgain = taken != null;
    if (taken != null
        && taken.version == stream.holdings.version()
        && watches.settings().repairs()) {
      checkAgain = attempt("change the partitions", () -> apply.accept(taken));
      if (checkAgain) {
        stream.holdings.accept(taken);
        taken.applied();
        stream.topics.refresh();
        watches.askSiblingsOf(stream);
      }
    }
    finish(checkAgain);
  }

  /**
   * Adds one partition ahead of the plan, if it is in there, since the job has an offset for it.
   */
  public void addAtJobsOffset(Partition partition, Runnable assign) {
    Plan pending = plan.get();
    if (pending != null
        && pending.additions().containsKey(partition)
        && attempt("change the partitions", assign)) {
      stream.holdings.add(partition);
      stream.board.announce(PartitionFindings.addedForSeek(partition));
    }
  }

  void offer(Plan checked) {
    stream.topics.refresh();
    noteOffer();
    plan.set(checked.isEmpty() ? null : checked);
    if (checked.isEmpty()) {
      stream.holdings.accept(checked);
    }
  }

  void offer(SizeVerdict verdict) {
    noteOffer();
    raise.set(verdict.raiseTo() > 0 ? verdict : null);
  }

  boolean areUnderWay() {
    return arePending() || applying;
  }

  /** Whether the reader has had something to apply for a long time. */
  boolean areOverdue() {
    return arePending() && Agenda.now() - pendingSince > OVERDUE_MILLIS;
  }

  /** The partitions that the pending plan would move. */
  Set<Partition> planned() {
    Plan pending = plan.get();
    return pending == null ? Collections.emptySet() : pending.starts().keySet();
  }

  private void noteOffer() {
    if (!arePending()) {
      pendingSince = Agenda.now();
    }
  }

  /** Runs a step of the adapter's. A failure becomes a finding, and false. */
  private boolean attempt(String what, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError failure) {
      stream.cannot(what, StreamFindings.notApplied(what, failure));
      return false;
    }
    stream.board.settle(what, Collections.emptyList());
    return true;
  }

  private void finish(boolean checkAgain) {
    applying = false;
    if (checkAgain) {
      watches.refresh(stream);
    }
  }
}
