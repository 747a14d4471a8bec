package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.store.backend.DeniedException;
import dev.rollcall.store.backend.Item;
import dev.rollcall.store.backend.Store;
import dev.rollcall.support.worker.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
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

  static void startIfDue(Store store) {
    String place = store.placeOf("");
    long now = System.currentTimeMillis();
    if (now >= DUE_BY_PLACE.getOrDefault(place, 0L)) {
      DUE_BY_PLACE.put(place, now + RETRY_MILLIS);
      Runnable round =
          () -> {
            try {
              prune(store, now);
              DUE_BY_PLACE.put(place, now + PAUSE_MILLIS);
            } catch (IOException | RuntimeException | LinkageError later) {
              // An entry that stays harms nobody.
            }
          };
      Worker.daemons("rollcall-prune").newThread(round).start();
    }
  }

  static void prune(Store store, long now) throws IOException {
    Jobs jobs = new Jobs(store);
    List<String> all = jobs.all();
    Collections.shuffle(all);
    for (String job : all.subList(0, Math.min(all.size(), JOBS_AT_A_TIME))) {
      try {
        for (String path : jobs.below(job)) {
          pruneFolder(store, path, now);
        }
      } catch (DeniedException anotherUsers) {
        // That user's jobs prune it.
      }
    }
  }

  private static void pruneFolder(Store store, String path, long now) throws IOException {
    EntryFolder folder = EntryFolder.read(store, path);
    if (folder.items.stream().allMatch(item -> now - item.writtenAt > UNUSED_MILLIS)
        && isDispensable(folder)) {
      // The first release kept these two beside an entry.
      List<Item> items =
          new ArrayList<>(store.getAll(Arrays.asList(path + "/claim", path + "/shared")));
      items.addAll(folder.items);
      for (Item item : items) {
        store.delete(item);
      }
    }
  }

  private static boolean isDispensable(EntryFolder folder) {
    try {
      LedgerEntry entry = folder.merged();
      return entry != null
          && entry.added().isEmpty()
          && entry.catchingUp().isEmpty()
          && entry.failedStarts() == 0
          && entry.account().of(OffsetOutcome.SKIPPED).isEmpty()
          && entry.account().detours().values().stream()
              .allMatch(detours -> detours.taken().isEmpty());
    } catch (UnusableEntryException whoKnowsWhatItHolds) {
      return false;
    }
  }
}
