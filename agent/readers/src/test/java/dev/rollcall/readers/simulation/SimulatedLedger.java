package dev.rollcall.readers.simulation;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import dev.rollcall.store.ledger.UnusableEntryException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One JVM's connection to a ledger that may be away or torn. */
final class SimulatedLedger implements Ledger {

  /** What the ledger holds. */
  static final class Storage {
    final Map<LedgerKey, LedgerEntry> entries = new HashMap<>();

    /** Each run keeps its account apart, as the real ledger has it do. */
    final Map<LedgerKey, Map<Jvm, OffsetHistory>> accounts = new HashMap<>();

    boolean torn;
  }

  private final Jvm jvm;
  private final Storage storage;
  private final Map<LedgerKey, Map<Jvm, OffsetHistory>> merged = new HashMap<>();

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
    jvm.invariants.ledgerSaid(entry == null || entry.isAccountOnly() ? null : entry);
    merged.put(key, new HashMap<>(accountsOf(key)));
    return entry == null
        ? null
        : entry.withAccount(
            accountsOf(key).values().stream().reduce(new OffsetHistory(), OffsetHistory::plus));
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    reach();
    jvm.trace(() -> "saves " + entry);
    jvm.invariants.ledgerWritten(entry);
    if (storage.torn) {
      accountsOf(key).clear();
    }
    merged.getOrDefault(key, Map.of()).forEach(accountsOf(key)::remove);
    accountsOf(key).put(jvm, entry.account());
    storage.entries.merge(key, entry, (old, next) -> next.isAccountOnly() ? old : next);
    storage.torn = false;
  }

  @Override
  public String placeOf(LedgerKey key) {
    return "the ledger";
  }

  @Override
  public void close() {}

  private Map<Jvm, OffsetHistory> accountsOf(LedgerKey key) {
    return storage.accounts.computeIfAbsent(key, any -> new LinkedHashMap<>());
  }

  private void reach() throws IOException {
    if (jvm.world.has(Script.Fault.LEDGER_DOWN)) {
      throw new IOException("it does not answer");
    }
  }
}
