package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stores entries. It is safe for several threads, and each call ends in bounded time. An {@link
 * IOException}'s message names the cause in a clause that is fit for a finding.
 */
public interface Ledger extends Closeable {
  /** A running job writes its entry at least this often, so that others know of it. */
  long REWRITE_MILLIS = TimeUnit.HOURS.toMillis(12);

  /**
   * Returns the entry, or null if there is none. It writes and creates nothing.
   *
   * @throws UnusableEntryException if the entry is torn, or of a newer version
   * @throws IOException if the ledger cannot be reached
   */
  @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException;

  /** Replaces the entry, wholly or not at all. */
  void write(LedgerKey key, LedgerEntry entry) throws IOException;

  /** All jobs' entries for a topic, within bounds that suit a running job. It writes nothing. */
  default Listing otherJobs(String cluster, String topic) throws IOException {
    return new Listing();
  }

  /** Deletes some entries that are long out of use, at most once a day. It returns at once. */
  default void pruneInBackground() {}

  /** The folder or node that holds the entry, for a person who must delete it. */
  String placeOf(LedgerKey key);

  @Override
  void close();
}
