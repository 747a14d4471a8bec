package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import java.io.IOException;
import java.util.Objects;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One entry, as all readers of a JVM see it: read once, and then changed by each of them. */
@RequiredArgsConstructor
public final class SharedEntry {
  private final LedgerKey key;

  /** As it now stands. */
  @Getter private @Nullable LedgerEntry entry;

  /** Why what is stored cannot be used, until a reader has replaced it. */
  @Getter private @Nullable UnusableEntryException unusable;

  @Getter private boolean isLoaded;
  private @Nullable String topicId;
  private boolean topicChanged;

  /** Whether a reader has saved more than its account. */
  private boolean isLed;

  public void load(Ledger ledger) throws IOException {
    try {
      entry = ledger.read(key);
      topicId = entry == null ? null : entry.topicId();
    } catch (UnusableEntryException why) {
      unusable = why;
    }
    isLoaded = true;
  }

  /**
   * Takes in one reader's change.
   *
   * @param before what that reader was given or last saved
   */
  public void change(@Nullable LedgerEntry before, LedgerEntry saved) {
    LedgerEntry base = before == null || differ(before.topicId(), saved.topicId()) ? null : before;
    if (differ(topicId, saved.topicId())) {
      if (topicChanged && base != null && base.topicId() != null) {
        // It has yet to learn that the topic was re-created.
        return;
      }
      topicChanged = true;
      entry = null;
      isLed = false;
    }
    topicId = saved.topicId() == null ? topicId : saved.topicId();
    unusable = null;
    isLed |= !saved.isAccountOnly();
    if (entry == null) {
      entry = saved;
      return;
    }
    OffsetHistory known = base == null ? new OffsetHistory() : base.account();
    OffsetHistory account = entry.account().withChange(known, saved.account());
    entry = (!saved.isAccountOnly() || entry.isAccountOnly() ? saved : entry).withAccount(account);
  }

  public void write(Ledger ledger) throws IOException {
    LedgerEntry now = Objects.requireNonNull(entry);
    ledger.write(key, isLed ? now : LedgerEntry.ofAccount(topicId, now.account()));
  }

  /** One reader's two saves as one. */
  public static LedgerEntry both(@Nullable LedgerEntry first, LedgerEntry second) {
    return first == null
            || !second.isAccountOnly()
            || !Objects.equals(first.topicId(), second.topicId())
        ? second
        : first.withAccount(second.account());
  }

  private static boolean differ(@Nullable String topicId, @Nullable String other) {
    return topicId != null && other != null && !topicId.equals(other);
  }
}
