package dev.rollcall.kafka;

import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;

/** One search for records that do not fit a fetch size. */
@RequiredArgsConstructor
final class RecordScan {
  private final HeaderFetch headers;
  private final Map<Partition, Long> from;
  private final long fetchSize;
  private final Map<Partition, LargeRecord> first = new TreeMap<>();
  private final Map<Partition, LargeRecord> largest = new TreeMap<>();

  List<LargeRecord> run(Map<Address, List<Partition>> byLeader, long scanMillis, Deadline deadline)
      throws IOException {
    Deadline scanEnd = new Deadline(scanMillis);
    Map<Address, Map<Partition, Long>> open = new HashMap<>();
    for (Map.Entry<Address, List<Partition>> led : byLeader.entrySet()) {
      Map<Partition, Long> offsets = new HashMap<>();
      led.getValue().forEach(partition -> offsets.put(partition, from.getOrDefault(partition, 0L)));
      open.put(led.getKey(), scanMillis > 0 ? offsets : peek(led.getKey(), offsets, deadline));
    }
    do {
      open.values().removeIf(Map::isEmpty);
      for (Map.Entry<Address, Map<Partition, Long>> led : open.entrySet()) {
        led.setValue(step(led.getKey(), led.getValue(), deadline));
      }
    } while (!open.isEmpty() && !scanEnd.hasPassed());
    List<LargeRecord> found = new ArrayList<>();
    first.forEach(
        (partition, record) -> {
          found.add(record);
          LargeRecord worst = largest.getOrDefault(partition, record);
          if (worst.offset() != record.offset()) {
            found.add(worst);
          }
        });
    return found;
  }

  /** Asks for headers alone. Returns the partitions for which the broker would not send one. */
  private Map<Partition, Long> peek(Address leader, Map<Partition, Long> offsets, Deadline deadline)
      throws IOException {
    Map<Partition, Long> untold = new HashMap<>();
    headers
        .fetch(leader, offsets, HeaderFetch.HEADER_BYTES, deadline)
        .forEach(
            (partition, chunk) -> {
              long offset = offsets.getOrDefault(partition, 0L);
              if (chunk.firstSize == 0) {
                untold.put(partition, offset);
              } else if (chunk.firstSize > fetchSize) {
                note(new LargeRecord(partition, offset, chunk.firstSize));
              }
            });
    return untold;
  }

  /** Fetches once with the job's size. Returns where to go on. */
  private Map<Partition, Long> step(Address leader, Map<Partition, Long> offsets, Deadline deadline)
      throws IOException {
    Map<Partition, Long> next = new HashMap<>();
    headers
        .fetch(leader, offsets, fetchSize, deadline)
        .forEach(
            (partition, chunk) -> {
              long offset = offsets.getOrDefault(partition, 0L);
              if (chunk.firstSize == 0 || chunk.firstSize > fetchSize) {
                note(new LargeRecord(partition, offset, chunk.firstSize));
              }
              next.put(partition, chunk.next);
            });
    return next;
  }

  private void note(LargeRecord record) {
    first.putIfAbsent(record.partition(), record);
    largest.merge(
        record.partition(), record, (old, met) -> met.sizeNeeded() > old.sizeNeeded() ? met : old);
  }
}
