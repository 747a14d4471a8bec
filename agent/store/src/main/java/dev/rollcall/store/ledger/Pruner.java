package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.store.ledger.TreeLedger.Stored;
import dev.rollcall.support.worker.Worker;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Deletes entries that no run has written for long, and that hold nothing a job relies on. */
final class Pruner {
  /** A job that runs once a year keeps its entry. */
  static final long UNUSED_MILLIS = TimeUnit.DAYS.toMillis(400);

  /** A run leaves one job behind, so a sample keeps up, and a fleet needs no turns. */
  private static final int JOBS_AT_A_TIME = 100;

  private static final long PAUSE_MILLIS = TimeUnit.DAYS.toMillis(1);
  private static final long RETRY_MILLIS = TimeUnit.MINUTES.toMillis(10);
  private static final Map<String, Long> DUE_BY_PLACE = new ConcurrentHashMap<>();

  private Pruner() {}

  static void startIfDue(TreeLedger ledger) {
    String place = ledger.placeOf("");
    long now = System.currentTimeMillis();
    if (now >= DUE_BY_PLACE.getOrDefault(place, 0L)) {
      DUE_BY_PLACE.put(place, now + RETRY_MILLIS);
      Runnable round =
          () -> {
            try {
              prune(ledger, now);
              DUE_BY_PLACE.put(place, now + PAUSE_MILLIS);
            } catch (IOException | RuntimeException | LinkageError later) {
              // An entry that stays harms nobody.
            }
          };
      Worker.daemons("rollcall-prune").newThread(round).start();
    }
  }

  static void prune(TreeLedger ledger, long now) throws IOException {
    List<String> jobs = ledger.allJobs();
    Collections.shuffle(jobs);
    for (String job : jobs.subList(0, Math.min(jobs.size(), JOBS_AT_A_TIME))) {
      for (String path : ledger.below(job)) {
        for (Stored found : ledger.readAll(Collections.singletonList(path))) {
          if (now - found.writtenAt > UNUSED_MILLIS && isDispensable(found)) {
            ledger.remove(found);
          }
        }
      }
    }
  }

  private static boolean isDispensable(Stored found) {
    try {
      LedgerEntry entry = EntryFormat.read(NodeData.unpack(found.bytes));
      return entry.added().isEmpty()
          && entry.catchingUp().isEmpty()
          && entry.failedStarts() == 0
          && entry.account().of(OffsetOutcome.SKIPPED).isEmpty();
    } catch (UnusableEntryException whoKnowsWhatItHolds) {
      return false;
    }
  }
}
