package dev.rollcall.watch;

import dev.rollcall.findings.Board;
import dev.rollcall.findings.Words;
import dev.rollcall.ledger.ClaimPendingException;
import dev.rollcall.ledger.Ledger;
import dev.rollcall.ledger.LedgerKey;
import dev.rollcall.ledger.UnusableEntryException;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.rules.LedgerRules;
import dev.rollcall.rules.Progress;
import dev.rollcall.rules.Style;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Connects one topic's {@link Progress} with its entry in the ledger. */
final class LedgerPage {
  private final LedgerDesk desk;
  private final String job;
  private final String topic;
  private final Progress progress;
  private final Board board;
  private final AtomicBoolean saveQueued = new AtomicBoolean();

  private LedgerDesk.@Nullable Lease lease;
  private @Nullable LedgerKey key;
  private @Nullable LedgerEntry written;
  private boolean recalled;
  private boolean recalledToWrite;
  private boolean claimed;
  private boolean closed;
  private volatile boolean writable;
  private volatile boolean claimPending;
  private volatile int earlierCount;
  private volatile @Nullable Future<?> lastSave;

  LedgerPage(LedgerDesk desk, String job, String topic, Progress progress, Board board) {
    this.desk = desk;
    this.job = job;
    this.topic = topic;
    this.progress = progress;
    this.board = board;
  }

  /** The partition count in a valid entry from an earlier run, or 0. */
  int earlierCount() {
    return earlierCount;
  }

  /** Whether all that holds things up is the claim of a run that was killed moments ago. */
  boolean awaitsClaim() {
    return claimPending;
  }

  /** Reads the entry into the progress, once. Returns false while the ledger does not answer. */
  synchronized boolean recall(TopicView view, Family family) throws IOException {
    String place = view.settings.ledger();
    if (place == null || closed || view.traits.style == Style.FIXED) {
      return true;
    }
    if (lease == null || key == null) {
      lease = desk.borrow(place);
      String name = family.slot == 0 ? job : job + "#" + (family.slot + 1);
      key = new LedgerKey(view.traits.client.clusterName(), name, topic);
    }
    boolean loads = !recalled || (view.settings.repairs() && !recalledToWrite);
    Map<Integer, Long> starts = loads ? realStarts(view, family) : family.supplied;
    claimPending = false;
    try {
      if (loads) {
        load(lease, key, view, starts);
      } else if (claimed && writable && lease.ledger.isShared(key)) {
        writable = false;
        board.settle(scope("use"), LedgerFindings.shared(key, lease.ledger.placeOf(key)));
      }
      board.settle(scope("reach"), Collections.emptyList());
    } catch (IOException silence) {
      claimPending = silence instanceof ClaimPendingException;
      board.settle(scope("reach"), LedgerFindings.unreachable(topic, silence));
    }
    return recalled && (recalledToWrite || !view.settings.repairs());
  }

  /** Writes the progress soon, off this thread. Saves that pile up become one. */
  void save() {
    if (writable && desk.mayWrite() && !saveQueued.getAndSet(true)) {
      lastSave = desk.later(this::write);
    }
  }

  /** Waits until what was saved is written, since the job may be about to end. */
  void flush(long deadlineNanos) {
    Future<?> save = lastSave;
    try {
      if (save != null) {
        save.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException unwritten) {
      board.settle(scope("write"), LedgerFindings.unwritable(topic, Words.cause(unwritten)));
    }
  }

  void close() {
    Future<?> released = desk.later(this::release);
    if (writable) {
      // A claim in ZooKeeper that is not given up holds up the job's next start.
      lastSave = released;
    }
  }

  private void load(
      LedgerDesk.Lease from, LedgerKey name, TopicView view, Map<Integer, Long> starts)
      throws IOException {
    LedgerEntry entry = null;
    String whyVoid;
    boolean newer = false;
    try {
      entry = from.ledger.read(name);
      whyVoid = entry == null ? null : LedgerRules.whyRecreated(entry, view.layout, view.bounds);
    } catch (UnusableEntryException unusable) {
      whyVoid = String.valueOf(unusable.getMessage());
      newer = unusable.isNewer();
    }
    boolean repairs = view.settings.repairs();
    if (entry != null && whyVoid == null && repairs) {
      // A pace skips nothing. The first batch needs it, even if the claim is slow or the entry
      // void.
      progress.beginCatchUp(
          view.traits.style.isDirectStream() ? entry.catchingUp() : new HashSet<>());
      progress.needsFetchSize(entry.recordSize());
    }
    if (entry != null && whyVoid == null && !view.traits.style.subscribes()) {
      whyVoid = LedgerRules.whyOutdated(entry, starts);
    }
    // A group's members share a name by design, and never resume from the ledger's offsets.
    boolean exclusive = !view.traits.style.subscribes();
    Ledger.Claim claim = Ledger.Claim.HELD;
    if (repairs && exclusive && !claimed && !newer) {
      claim = from.claim(name);
      claimed = claim == Ledger.Claim.HELD;
    }
    boolean shared = exclusive && (claim == Ledger.Claim.TAKEN || from.ledger.isShared(name));
    if (shared) {
      board.settle(scope("use"), LedgerFindings.shared(name, from.ledger.placeOf(name)));
    } else if (whyVoid != null) {
      board.announce(LedgerFindings.unused(topic, whyVoid, newer, from.ledger.placeOf(name)));
    } else if (entry != null) {
      earlierCount = entry.count();
      progress.recall(entry, starts.keySet(), view.traits.recovered);
    }
    if (claim == Ledger.Claim.UNWRITABLE) {
      String why = from.ledger.placeOf(name) + " takes no writes";
      board.settle(scope("write"), LedgerFindings.unwritable(topic, why));
    }
    writable = repairs && claim == Ledger.Claim.HELD && !shared && !newer;
    recalled = true;
    recalledToWrite = repairs;
  }

  /** Where the job starts its own partitions, as far as that can show a rewind. */
  private static Map<Integer, Long> realStarts(TopicView view, Family family) throws IOException {
    Map<Integer, Long> starts = new HashMap<>(family.supplied);
    if (view.traits.recovered) {
      // A checkpoint may trail the last batch, which is no rewind.
      starts.replaceAll((partition, offset) -> LedgerEntry.NO_OFFSET);
    } else if (view.traits.style == Style.SPARK_ASSIGN
        && !view.traits.resetSkips
        && view.reliesOnCommits()
        && view.commits().isEmpty()) {
      // It reads everything again at each start, so added partitions must not resume either.
      view.bounds.forEach((partition, log) -> starts.replace(partition, log.start()));
    }
    return starts;
  }

  private synchronized void write() {
    saveQueued.set(false);
    LedgerEntry entry = progress.entry();
    if (lease == null || key == null || !writable || entry.count() == 0 || entry.equals(written)) {
      return;
    }
    try {
      lease.ledger.write(key, entry);
      written = entry;
      board.settle(scope("write"), Collections.emptyList());
    } catch (IOException failure) {
      String why = String.valueOf(failure.getMessage());
      board.settle(scope("write"), LedgerFindings.unwritable(topic, why));
    }
  }

  private synchronized void release() {
    closed = true;
    writable = false;
    if (lease != null && key != null) {
      if (claimed) {
        lease.release(key);
      }
      desk.giveBack(lease);
      lease = null;
    }
  }

  private String scope(String aspect) {
    return "ledger " + aspect + " " + topic;
  }
}
