package dev.rollcall.watch;

import dev.rollcall.ledger.Ledger;
import dev.rollcall.ledger.LedgerKey;
import dev.rollcall.ledger.Ledgers;
import dev.rollcall.settings.Settings;
import dev.rollcall.worker.Worker;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** This JVM's use of the ledger: one connection per place, one claim per entry, one writer. */
final class LedgerDesk {
  private static final long LEAST_PATIENCE_MILLIS = 2_000;

  private final Supplier<Settings> settings;
  private final Map<String, Lease> leases = new HashMap<>();
  private final Worker writer = new Worker("rollcall-ledger");

  LedgerDesk(Supplier<Settings> settings) {
    this.settings = settings;
  }

  boolean mayWrite() {
    return settings.get().repairs();
  }

  /** Runs a task off the job's threads, after all that came before it. */
  Future<?> later(Runnable task) {
    return writer.later(task);
  }

  synchronized Lease borrow(String place) {
    long patience = Math.max(LEAST_PATIENCE_MILLIS, settings.get().timeoutMillis());
    Lease lease = leases.computeIfAbsent(place, p -> new Lease(Ledgers.open(p, patience)));
    lease.borrowers++;
    return lease;
  }

  void giveBack(Lease lease) {
    synchronized (this) {
      if (--lease.borrowers > 0) {
        return;
      }
      leases.values().remove(lease);
    }
    lease.ledger.close();
  }

  /** An open ledger. It counts claims, so a reader that replaces another is not seen as a rival. */
  static final class Lease {
    final Ledger ledger;
    private final Map<LedgerKey, Integer> claims = new HashMap<>();
    private int borrowers;

    private Lease(Ledger ledger) {
      this.ledger = ledger;
    }

    synchronized Ledger.Claim claim(LedgerKey key) throws IOException {
      Ledger.Claim claim = claims.containsKey(key) ? Ledger.Claim.HELD : ledger.claim(key);
      if (claim == Ledger.Claim.HELD) {
        claims.merge(key, 1, Integer::sum);
      }
      return claim;
    }

    synchronized void release(LedgerKey key) {
      if (claims.merge(key, -1, Integer::sum) == 0) {
        claims.remove(key);
        ledger.release(key);
      }
    }
  }
}
