package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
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

  /** Offsets 0 to 9 of these partitions. */
  static OffsetHistory processed(int... partitions) {
    TopicRanges ranges = new TopicRanges();
    IntStream.of(partitions).forEach(number -> ranges.add(number, new OffsetRange(0, 10)));
    return new OffsetHistory().put(OffsetOutcome.PROCESSED, ranges);
  }

  static LedgerEntry account(String topicId, int... partitions) {
    return LedgerEntry.ofAccount(topicId, processed(partitions));
  }

  /** Random offsets, which no compression helps, on partitions that are all catching up. */
  static LedgerEntry wide(int partitions) {
    Random random = new Random(1);
    Map<Integer, Long> added = new HashMap<>();
    IntStream.range(0, partitions).forEach(p -> added.put(p, random.nextLong(Long.MAX_VALUE)));
    return new LedgerEntry(partitions, "id", Map.of(), added, added.keySet(), 0, 0);
  }
}
