package dev.rollcall.watch;

import dev.rollcall.model.Partition;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Converts between maps by partition and maps by one topic's partition numbers. */
final class Partitions {
  private Partitions() {}

  static <V> Map<String, Map<Integer, V>> byTopic(Map<Partition, V> values) {
    Map<String, Map<Integer, V>> byTopic = new HashMap<>();
    values.forEach(
        (p, value) ->
            byTopic.computeIfAbsent(p.topic(), t -> new TreeMap<>()).put(p.number(), value));
    return byTopic;
  }

  static <V> Map<Partition, V> of(String topic, Map<Integer, V> values) {
    Map<Partition, V> all = new HashMap<>();
    values.forEach((number, value) -> all.put(new Partition(topic, number), value));
    return all;
  }

  static Set<Partition> of(String topic, Collection<Integer> numbers) {
    return numbers.stream().map(number -> new Partition(topic, number)).collect(Collectors.toSet());
  }
}
