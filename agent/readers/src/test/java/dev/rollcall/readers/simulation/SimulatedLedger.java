package dev.rollcall.readers.simulation;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import dev.rollcall.store.ledger.UnusableEntryException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** One JVM's connection to a ledger that may be away or torn. */
final class SimulatedLedger implements Ledger {

  /** What the ledger holds. */
  static final class Storage {
    final Map<LedgerKey, LedgerEntry> entries = new HashMap<>();

    boolean torn;
  }

  private final Jvm jvm;
  private final Storage storage;

  SimulatedLedger(Jvm jvm) {
    this.jvm = jvm;
    this.storage = jvm.world.ledger;
  }

  @Override
  public LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    reach();
    LedgerEntry entry = storage.entries.get(key);
    if (entry != null && storage.torn) {
      throw new UnusableEntryException("it is torn", false);
    }
    jvm.invariants.ledgerSaid(entry);
    return entry;
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    reach();
    jvm.trace(() -> "saves " + entry);
    jvm.invariants.ledgerWritten(entry);
    storage.entries.put(key, entry);
    storage.torn = false;
  }

  @Override
  public String placeOf(LedgerKey key) {
    return "the ledger";
  }

  @Override
  public void close() {}

  private void reach() throws IOException {
    if (jvm.world.has(Script.Fault.LEDGER_DOWN)) {
      throw new IOException("it does not answer");
    }
  }
}
