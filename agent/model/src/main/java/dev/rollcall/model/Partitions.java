package dev.rollcall.model;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Converts between maps by partition and maps by one topic's partition numbers. */
public final class Partitions {
  private Partitions() {}

  public static <V> Map<String, Map<Integer, V>> byTopic(Map<Partition, V> values) {
    Map<String, Map<Integer, V>> byTopic = new HashMap<>();
    values.forEach(
        (p, value) ->
            byTopic.computeIfAbsent(p.topic(), t -> new TreeMap<>()).put(p.number(), value));
    return byTopic;
  }

  public static <V> Map<Partition, V> of(String topic, Map<Integer, V> values) {
    Map<Partition, V> all = new HashMap<>();
    values.forEach((number, value) -> all.put(new Partition(topic, number), value));
    return all;
  }

  public static Map<String, Set<Integer>> numbersByTopic(Collection<Partition> partitions) {
    Map<String, Set<Integer>> byTopic = new TreeMap<>();
    partitions.forEach(
        p -> byTopic.computeIfAbsent(p.topic(), t -> new TreeSet<>()).add(p.number()));
    return byTopic;
  }

  /** Every partition of these topics. */
  public static Set<Partition> all(Map<String, TopicLayout> layouts) {
    Set<Partition> all = new HashSet<>();
    layouts.forEach(
        (topic, layout) ->
            IntStream.range(0, layout.count()).forEach(n -> all.add(new Partition(topic, n))));
    return all;
  }
}
