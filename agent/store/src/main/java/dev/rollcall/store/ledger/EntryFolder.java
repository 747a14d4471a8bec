package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.store.backend.Item;
import dev.rollcall.store.backend.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one job has stored of one topic: the entry, and a key for each run's account. */
final class EntryFolder {
  private static final int TRIES = 20;

  /** The entry comes first, if there is one. */
  final List<Item> items = new ArrayList<>();

  private final Map<Item, LedgerEntry> readable = new LinkedHashMap<>();
  private final List<Item> torn = new ArrayList<>();
  private @Nullable UnusableEntryException unusable;

  private EntryFolder() {}

  static EntryFolder read(Store store, String path) throws IOException {
    EntryFolder folder = new EntryFolder();
    // First, since an account that leaves the entry is in a run's key by then.
    Item entry = store.get(Layout.entryIn(path));
    if (entry != null) {
      folder.add(entry);
    }
    Set<String> asked = new HashSet<>();
    for (int tries = 0; tries < TRIES; tries++) {
      List<String> keys = new ArrayList<>(store.list(path));
      keys.replaceAll(name -> path + "/" + name);
      keys.removeIf(key -> !Layout.isRun(key) || !asked.add(key));
      List<Item> runs = keys.isEmpty() ? Collections.emptyList() : store.getAll(keys);
      runs.forEach(folder::add);
      // A key that has gone was folded into one that the listing may lack.
      if (runs.size() == keys.size()) {
        return folder;
      }
    }
    throw new IOException("other runs keep changing " + store.placeOf(path));
  }

  private void add(Item item) {
    items.add(item);
    try {
      readable.put(item, EntryFormat.read(Packing.unpack(item.bytes)));
    } catch (UnusableEntryException why) {
      if (!why.isNewer()) {
        torn.add(item);
      }
      if (unusable == null || why.isNewer()) {
        unusable = why;
      }
    }
  }

  /** The entry with every run's account. Its count is 0 if there are only accounts. */
  @Nullable LedgerEntry merged() throws UnusableEntryException {
    if (unusable != null) {
      throw unusable;
    }
    String topicId = newestTopicId();
    LedgerEntry entry = LedgerEntry.ofAccount(topicId, new OffsetHistory());
    OffsetHistory account = null;
    for (Map.Entry<Item, LedgerEntry> each : readable.entrySet()) {
      LedgerEntry part = each.getValue();
      if (fits(part, topicId)) {
        entry = Layout.isRun(each.getKey().key) ? entry : part;
        account = account == null ? part.account() : account.plus(part.account());
      }
    }
    return account == null ? null : entry.withAccount(account);
  }

  /** The keys that say nothing more, once a run that began with {@link #merged} has written. */
  List<Item> supersededBy(LedgerEntry written) {
    List<Item> over = new ArrayList<>(torn);
    String newest = newestTopicId();
    readable.forEach(
        (item, part) -> {
          boolean isMerged = unusable == null && fits(part, newest);
          if (Layout.isRun(item.key) && (isMerged || !fits(part, written.topicId()))) {
            over.add(item);
          }
        });
    return over;
  }

  private @Nullable String newestTopicId() {
    return readable.entrySet().stream()
        .filter(each -> each.getValue().topicId() != null)
        .max(
            Map.Entry.comparingByKey(
                Comparator.comparingLong((Item item) -> item.writtenAt)
                    .thenComparing(item -> Layout.isRun(item.key))))
        .map(each -> each.getValue().topicId())
        .orElse(null);
  }

  private static boolean fits(LedgerEntry part, @Nullable String topicId) {
    return topicId == null || part.topicId() == null || Objects.equals(part.topicId(), topicId);
  }
}
