package dev.rollcall.ledger;

import dev.rollcall.settings.Settings;
import java.io.File;
import java.io.IOException;

/** Picks a ledger's back end. */
public final class Ledgers {
  /** A user who allows no delay at the start still wants late answers to be used. */
  private static final long LEAST_PATIENCE_MILLIS = 1_000;

  private Ledgers() {}

  /** Does no I/O. The place is a folder, or {@code zk://hosts/path}. */
  public static Ledger open(String place, long patienceMillis) {
    return treeAt(place, patienceMillis);
  }

  /**
   * All jobs' entries for a topic, on every cluster. It writes and creates nothing. A place that
   * does not exist has none.
   */
  public static Listing entriesOf(String place, String topic, long patienceMillis)
      throws IOException {
    try (TreeLedger ledger = treeAt(place, patienceMillis)) {
      return ledger.entriesOf(topic);
    }
  }

  private static TreeLedger treeAt(String place, long patienceMillis) {
    long patience = Math.max(patienceMillis, LEAST_PATIENCE_MILLIS);
    return place.startsWith(Settings.ZOOKEEPER_SCHEME)
        ? ZooKeeperLedger.at(place.substring(Settings.ZOOKEEPER_SCHEME.length()), patience)
        : new FolderLedger(new File(place), patience);
  }
}
