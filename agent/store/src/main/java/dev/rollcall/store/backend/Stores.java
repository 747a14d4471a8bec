package dev.rollcall.store.backend;

import dev.rollcall.boot.settings.Settings;
import java.io.File;

/** Picks the store that an address names. */
public final class Stores {
  /** A user who allows no delay at the start still wants late answers to be used. */
  private static final long MIN_TIMEOUT_MILLIS = 1_000;

  private Stores() {}

  /** Does no I/O. The address is a folder, {@code zk://hosts/path}, or one for Hadoop. */
  public static Store open(String address, long timeoutMillis) {
    long patience = Math.max(timeoutMillis, MIN_TIMEOUT_MILLIS);
    if (address.startsWith(Settings.ZOOKEEPER_SCHEME)) {
      return new ZooKeeperStore(address.substring(Settings.ZOOKEEPER_SCHEME.length()), patience);
    }
    return Settings.isAddress(address)
        ? new HadoopStore(address, patience)
        : new FolderStore(new File(address), patience);
  }
}
