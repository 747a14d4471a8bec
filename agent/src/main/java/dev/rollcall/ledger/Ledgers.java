package dev.rollcall.ledger;

import dev.rollcall.settings.Settings;
import java.io.File;

/** Picks a ledger's back end. */
public final class Ledgers {
  /** A user who allows no delay at the start still wants late answers to be used. */
  private static final long LEAST_PATIENCE_MILLIS = 1_000;

  private Ledgers() {}

  /** Does no I/O. The place is a folder, or {@code zk://hosts/path}. */
  public static Ledger open(String place, long patienceMillis) {
    long patience = Math.max(patienceMillis, LEAST_PATIENCE_MILLIS);
    return place.startsWith(Settings.ZOOKEEPER_SCHEME)
        ? ZooKeeperLedger.at(place.substring(Settings.ZOOKEEPER_SCHEME.length()), patience)
        : new FolderLedger(new File(place), patience);
  }
}
