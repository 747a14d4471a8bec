package dev.rollcall.core;

import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Asks for and keeps the results of one topic's {@link TimeSearch searches}, one at a time. */
@RequiredArgsConstructor
final class OffsetsByTime {
  private final TopicState topic;
  private final Map<Integer, Long> found = new HashMap<>();
  private final Set<Integer> searched = new HashSet<>();
  private boolean isOut;

  /** Whether the search for this partition has ended, with or without a result. */
  boolean has(int number) {
    return searched.contains(number);
  }

  /** Null if the cluster could not tell. */
  @Nullable Long of(int number) {
    return found.get(number);
  }

  void search(Set<Integer> numbers, Map<Integer, Long> passed, long time) {
    if (!isOut && !numbers.isEmpty()) {
      isOut = true;
      Set<Partition> partitions = new HashSet<>();
      numbers.forEach(number -> partitions.add(new Partition(topic.name, number)));
      topic.reader.core.effects.findByTime(
          topic.reader.spec,
          new TimeSearch(topic.name, partitions, Partitions.of(topic.name, passed), time));
    }
  }

  void answered(TimeSearch search, Map<Partition, Long> offsets) {
    isOut = false;
    search.partitions.forEach(partition -> searched.add(partition.number()));
    offsets.forEach((partition, offset) -> found.put(partition.number(), offset));
  }

  /** For a partition that needs no search. */
  void note(int number, long offset) {
    searched.add(number);
    found.put(number, offset);
  }

  /** The reader has got these anew. An offset that was found still holds, if it has none there. */
  void assigned(Set<Integer> numbers) {
    numbers.stream()
        .filter(number -> found.getOrDefault(number, Long.MAX_VALUE) == Long.MAX_VALUE)
        .forEach(searched::remove);
  }
}
