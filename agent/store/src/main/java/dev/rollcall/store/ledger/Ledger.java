package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stores entries. One thread uses it, and each call ends in bounded time. An {@link IOException}'s
 * message names the cause in a clause that is fit for a finding.
 */
public interface Ledger extends Closeable {
  /**
   * What has not changed is stored again once it is this old, so that others know of the job. A
   * running job writes at least this often, so its entry is never more than twice as old.
   */
  long REWRITE_MILLIS = TimeUnit.HOURS.toMillis(6);

  /**
   * Returns the entry with the accounts of all runs, or null if there is none. Its count is 0 if
   * there are only accounts. It writes and creates nothing.
   *
   * @throws UnusableEntryException if the entry is torn, or of a newer version
   * @throws IOException if the ledger cannot be reached
   */
  @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException;

  /**
   * Replaces the entry, and the account that was read or last written. What other runs have written
   * to the account since then stays. With a count of 0, only the account is written.
   */
  void write(LedgerKey key, LedgerEntry entry) throws IOException;

  /** Frees what is kept for this key's next write. */
  default void forget(LedgerKey key) {}

  /**
   * Takes a listing of all jobs' entries for a topic one short step further, or begins one. It
   * writes nothing.
   */
  default Listing otherJobs(String cluster, String topic, @Nullable Listing begun)
      throws IOException {
    return new Listing();
  }

  /** Deletes some entries that are long out of use, at most once a day. It returns at once. */
  default void pruneInBackground() {}

  /**
   * The ledger's own place as a command takes it, in full once it has been read. Empty if unknown.
   */
  default String address() {
    return "";
  }

  /** The folder or node that holds the entry, for a person who must delete it. */
  String placeOf(LedgerKey key);

  @Override
  void close();
}
