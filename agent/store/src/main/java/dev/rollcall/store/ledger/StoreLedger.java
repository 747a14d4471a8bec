package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.store.backend.Item;
import dev.rollcall.store.backend.Store;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run's use of the ledger in a store. The account goes to a key that no other run writes, so
 * that runs with one job name lose nothing of each other's.
 */
final class StoreLedger implements Ledger {
  private final Store store;
  private final long runId = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();

  /** What was read and is not yet written, by its folder. */
  private final Map<String, EntryFolder> found = new HashMap<>();

  /** By the store's key. */
  private final Map<String, Written> written = new HashMap<>();

  private static final class Written {
    final LedgerEntry value;
    final long atNanos = System.nanoTime();

    Written(LedgerEntry value) {
      this.value = value;
    }

    boolean standsFor(LedgerEntry next) {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - atNanos) < REWRITE_MILLIS
          && value.equals(next);
    }
  }

  StoreLedger(Store store) {
    this.store = store;
  }

  @Override
  public @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    String path = Layout.pathOf(key);
    EntryFolder folder = EntryFolder.read(store, path);
    forget(key);
    found.put(path, folder);
    return folder.merged();
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    String path = Layout.pathOf(key);
    String own = Layout.runIn(path, runId);
    // First, since the entry that is replaced may hold the account of an earlier release.
    put(own, key, LedgerEntry.ofAccount(entry.topicId(), entry.account()));
    if (!entry.isAccountOnly()) {
      put(Layout.entryIn(path), key, entry.withAccount(new OffsetHistory()));
    }
    EntryFolder earlier = found.remove(path);
    if (earlier == null) {
      return;
    }
    try {
      for (Item item : earlier.supersededBy(entry)) {
        if (!written.containsKey(item.key)) {
          store.delete(item);
        }
      }
    } catch (IOException leftToTheNextRun) {
      // An account that is merged twice says the same.
    }
  }

  private void put(String storeKey, LedgerKey key, LedgerEntry value) throws IOException {
    Written last = written.get(storeKey);
    if (last == null || !last.standsFor(value)) {
      // A write that fails may still have arrived.
      written.remove(storeKey);
      store.put(storeKey, Packing.pack(EntryFormat.write(key, value)));
      written.put(storeKey, new Written(value));
    }
  }

  @Override
  public void forget(LedgerKey key) {
    String path = Layout.pathOf(key);
    found.remove(path);
    written.remove(Layout.entryIn(path));
    written.remove(Layout.runIn(path, runId));
  }

  @Override
  public Listing otherJobs(String cluster, String topic, @Nullable Listing begun)
      throws IOException {
    return new Jobs(store).neighbours(cluster, topic, begun);
  }

  @Override
  public void pruneInBackground() {
    Pruner.startIfDue(store);
  }

  @Override
  public String address() {
    return store.placeOf("");
  }

  @Override
  public String placeOf(LedgerKey key) {
    return store.placeOf(Layout.pathOf(key));
  }

  @Override
  public void close() {
    store.close();
  }
}
