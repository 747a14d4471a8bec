package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.store.backend.DeniedException;
import dev.rollcall.store.backend.Item;
import dev.rollcall.store.backend.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Reads across the jobs of a ledger. It passes over those that are closed to this user. */
@RequiredArgsConstructor
final class Jobs {
  private static final int READ_AT_ONCE = 50;

  /** Jobs that hold the same partitions say the same about a partner, so a few stand for all. */
  static final int MOST_ALIKE = 10;

  /** The job's own writes wait meanwhile. */
  private static final long STEP_MILLIS = 500;

  private static final long OPERATOR_MILLIS = 60_000;

  private final Store store;

  /** One step of a listing for a running job. Its entries lack their accounts. */
  Listing neighbours(String cluster, String topic, @Nullable Listing begun) throws IOException {
    Listing listing = begun == null ? begin(below(Layout.nameOf(cluster)), topic) : begun;
    goOn(listing, STEP_MILLIS, item -> EntryFormat.read(Packing.unpack(item.bytes)));
    Map<Object, Integer> alike = new HashMap<>();
    List<ListedEntry> all = new ArrayList<>(listing.entries);
    listing.entries.clear();
    for (ListedEntry each : all) {
      Object held = Arrays.asList(each.entry().own().keySet(), each.entry().added().keySet());
      if (alike.merge(held, 1, Integer::sum) <= MOST_ALIKE) {
        listing.entries.add(each);
      }
    }
    return listing;
  }

  /** On every cluster and with the accounts, with no bound but a minute. */
  Listing entriesOf(String topic) throws IOException {
    Listing listing = begin(all(), topic);
    goOn(listing, OPERATOR_MILLIS, item -> EntryFolder.read(store, Layout.folderOf(item)).merged());
    return listing;
  }

  List<String> all() throws IOException {
    List<String> jobs = new ArrayList<>();
    for (String cluster : below("")) {
      try {
        jobs.addAll(below(cluster));
      } catch (DeniedException anotherUsers) {
        // The other clusters may be open.
      }
    }
    return jobs;
  }

  /** The paths of its children, without what somebody else keeps there. */
  List<String> below(String path) throws IOException {
    List<String> paths = new ArrayList<>();
    for (String name : store.list(path)) {
      if (Layout.isName(name)) {
        paths.add(path.isEmpty() ? name : path + "/" + name);
      }
    }
    return paths;
  }

  private static Listing begin(List<String> jobs, String topic) {
    Listing listing = new Listing();
    listing.jobs = jobs.size();
    String topicName = Layout.nameOf(topic);
    jobs.forEach(job -> listing.unread.add(Layout.entryIn(job + "/" + topicName)));
    return listing;
  }

  private interface Reader {
    @Nullable LedgerEntry read(Item entry) throws IOException, UnusableEntryException;
  }

  private void goOn(Listing listing, long millis, Reader reader) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    List<String> unread = listing.unread;
    while (!unread.isEmpty()) {
      List<String> keys = unread.subList(Math.max(0, unread.size() - READ_AT_ONCE), unread.size());
      for (Item item : openOnes(new ArrayList<>(keys))) {
        add(item, reader, listing);
      }
      keys.clear();
      if (System.nanoTime() - deadline > 0) {
        break;
      }
    }
    listing.complete = unread.isEmpty();
    listing.entries.sort(Comparator.comparingLong(ListedEntry::heardAt).reversed());
  }

  private void add(Item item, Reader reader, Listing listing) throws IOException {
    String place = store.placeOf(Layout.folderOf(item));
    try {
      LedgerKey key = EntryFormat.keyOf(Packing.unpack(item.bytes));
      LedgerEntry entry = reader.read(item);
      if (entry != null) {
        listing.entries.add(
            new ListedEntry(key.cluster(), key.job(), entry, item.writtenAt, place));
      }
    } catch (UnusableEntryException | DeniedException unusable) {
      listing.unusable.put(place, String.valueOf(unusable.getMessage()));
    }
  }

  private List<Item> openOnes(List<String> keys) throws IOException {
    try {
      return store.getAll(keys);
    } catch (DeniedException anotherUsers) {
      List<Item> found = new ArrayList<>();
      if (keys.size() > 1) {
        for (String key : keys) {
          found.addAll(openOnes(Collections.singletonList(key)));
        }
      }
      return found;
    }
  }
}
