package dev.rollcall.store.ledger;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.store.backend.Store;
import dev.rollcall.store.backend.Stores;
import java.io.IOException;

/** Opens the ledger at an address that {@link Stores} knows. */
public final class Ledgers {
  private Ledgers() {}

  /** Does no I/O. */
  public static Ledger open(String place, long timeoutMillis) {
    return new StoreLedger(Stores.open(place, timeoutMillis));
  }

  /** The ledger that a reader asks for. A driver's default carries on from the local one. */
  public static Ledger open(String place, long timeoutMillis, Settings settings) {
    String local = settings.namesLedger() ? null : settings.ledger();
    Ledger ledger = open(place, timeoutMillis);
    return local == null || local.equals(place)
        ? ledger
        : new MovedLedger(ledger, open(local, timeoutMillis));
  }

  /**
   * All jobs' entries for a topic, on every cluster. It writes and creates nothing. A place that
   * does not exist has none.
   */
  public static Listing entriesOf(String place, String topic, long timeoutMillis)
      throws IOException {
    try (Store store = Stores.open(place, timeoutMillis)) {
      return new Jobs(store).entriesOf(topic);
    }
  }
}
