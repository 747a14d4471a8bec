package dev.rollcall.store.ledger;

import dev.rollcall.boot.settings.Settings;
import java.io.File;
import java.io.IOException;

/** Picks a ledger's back end. */
public final class Ledgers {
  /** A user who allows no delay at the start still wants late answers to be used. */
  private static final long MIN_TIMEOUT_MILLIS = 1_000;

  private Ledgers() {}

  /** Does no I/O. The place is a folder, or {@code zk://hosts/path}. */
  public static Ledger open(String place, long timeoutMillis) {
    return treeAt(place, timeoutMillis);
  }

  /**
   * All jobs' entries for a topic, on every cluster. It writes and creates nothing. A place that
   * does not exist has none.
   */
  public static Listing entriesOf(String place, String topic, long timeoutMillis)
      throws IOException {
    try (TreeLedger ledger = treeAt(place, timeoutMillis)) {
      return ledger.entriesOf(topic);
    }
  }

  private static TreeLedger treeAt(String place, long timeoutMillis) {
    long timer = Math.max(timeoutMillis, MIN_TIMEOUT_MILLIS);
    return place.startsWith(Settings.ZOOKEEPER_SCHEME)
        ? ZooKeeperLedger.at(place.substring(Settings.ZOOKEEPER_SCHEME.length()), timer)
        : new FolderLedger(new File(place), timer);
  }
}
