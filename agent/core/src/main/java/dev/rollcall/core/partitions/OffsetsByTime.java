package dev.rollcall.core.partitions;

import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks for offsets by their records' timestamps, one search at a time, and keeps the results. */
public final class OffsetsByTime {
  private final Map<Integer, Long> found = new HashMap<>();
  private final Set<Integer> searched = new HashSet<>();
  private Request.@Nullable FindByTime out;

  /** Whether the search for this partition has ended, with or without a result. */
  public boolean has(int number) {
    return searched.contains(number);
  }

  /** Null if the cluster could not tell. */
  public @Nullable Long of(int number) {
    return found.get(number);
  }

  /** The request to send, unless one is out. */
  public Optional<Request> search(
      TopicView topic, Set<Integer> numbers, Map<Integer, Long> passed, long time) {
    if (out != null || numbers.isEmpty()) {
      return Optional.empty();
    }
    Set<Partition> partitions = numbers.stream().map(topic::partition).collect(Collectors.toSet());
    out =
        new Request.FindByTime(
            topic.spec(), topic.name(), partitions, Partitions.of(topic.name(), passed), time);
    return Optional.of(out);
  }

  /** It ignores the answer to any other search than its own. */
  public void answered(Request.FindByTime search, Map<Partition, Long> offsets) {
    if (search.equals(out)) {
      out = null;
      search.partitions().forEach(partition -> searched.add(partition.number()));
      offsets.forEach((partition, offset) -> found.put(partition.number(), offset));
    }
  }

  public void forgetRequests() {
    out = null;
  }

  /** For a partition that needs no search. */
  public void note(int number, long offset) {
    searched.add(number);
    found.put(number, offset);
  }

  /** The reader has got these anew. An offset that was found still holds, if it has none there. */
  public void assigned(Set<Integer> numbers) {
    numbers.stream()
        .filter(number -> found.getOrDefault(number, Long.MAX_VALUE) == Long.MAX_VALUE)
        .forEach(searched::remove);
  }
}
