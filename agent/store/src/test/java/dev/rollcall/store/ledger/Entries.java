package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Entries for the ledger's tests. */
final class Entries {
  static final LedgerKey KEY = new LedgerKey("kafka-1:9092", "Zürich billing/loader", "orders");

  private Entries() {}

  static LedgerEntry at(long offset) {
    return new LedgerEntry(2, null, Map.of(0, offset), Map.of(1, offset), Set.of(), 0, 0);
  }

  /** Random offsets, which no compression helps, on partitions that are all catching up. */
  static LedgerEntry wide(int partitions) {
    Random random = new Random(1);
    Map<Integer, Long> added = new HashMap<>();
    IntStream.range(0, partitions).forEach(p -> added.put(p, random.nextLong(Long.MAX_VALUE)));
    return new LedgerEntry(partitions, "id", Map.of(), added, added.keySet(), 0, 0);
  }
}
