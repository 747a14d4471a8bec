package dev.rollcall.watch;

import dev.rollcall.model.LedgerEntry;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Readers with disjoint partitions of one topic. They are judged on their union. */
final class Family {
  /** Tells apart the families of one JVM that each read the topic for themselves. */
  final int slot;

  /** Everyone's own partitions, with their starting offsets. */
  final Map<Integer, Long> supplied = new TreeMap<>();

  /** Everyone's partitions, added ones included. */
  final Set<Integer> held = new TreeSet<>();

  private int size;
  private boolean readerIsFirst;
  private boolean siblingExpected;

  Family(int slot) {
    this.slot = slot;
  }

  boolean fits(Holding holding) {
    return holding.own.stream().noneMatch(supplied::containsKey);
  }

  void admit(Holding holding, boolean isReader) {
    readerIsFirst |= isReader && size == 0;
    size++;
    for (Integer partition : holding.own) {
      long offset = holding.offsets.getOrDefault(partition, LedgerEntry.NO_OFFSET);
      supplied.put(partition, Math.max(offset, LedgerEntry.NO_OFFSET));
    }
    held.addAll(holding.held());
  }

  void expect(Holding holding) {
    siblingExpected |= !holding.own.isEmpty() && fits(holding);
  }

  /** Whether the reader that asked is the one that gets the added partitions and the ledger. */
  boolean readerLeads() {
    return readerIsFirst;
  }

  /** Whether a consumer that would belong here has its partitions, but has not polled yet. */
  boolean awaitsSibling() {
    return siblingExpected;
  }
}
