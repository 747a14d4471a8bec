package dev.rollcall.report;

import dev.rollcall.model.PartitionState;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the files say about one stream in one run. Events may come in any order. */
final class StreamStatus {
  final String run;
  final String name;
  final Set<String> topics = new HashSet<>();
  Instant first = Instant.MAX;
  Instant last = Instant.MIN;

  private final Map<List<String>, Event> newest = new HashMap<>();
  private final Map<List<String>, Event> newestFound = new LinkedHashMap<>();
  private Instant closed = Instant.MIN;
  private Instant watched = Instant.MIN;
  private boolean hasVerdict;

  StreamStatus(String run, String name) {
    this.run = run;
    this.name = name;
  }

  void add(Event event) {
    first = event.time.isBefore(first) ? event.time : first;
    last = later(last, event.time);
    hasVerdict |= event.isFound() || event.kind.equals("checked");
    if (event.isFound() || event.isResolved()) {
      newest.merge(event.key(), event, StreamStatus::newer);
    }
    if (event.isFound()) {
      newestFound.merge(event.key(), event, StreamStatus::newer);
      if (!event.topic.isEmpty()) {
        topics.add(event.topic);
      }
    } else if (event.kind.equals("closed")) {
      closed = later(closed, event.time);
    } else if (!event.isResolved()) {
      watched = later(watched, event.time);
    }
  }

  static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }

  private static Event newer(Event known, Event read) {
    return read.time.isBefore(known.time) ? known : read;
  }

  boolean hasVerdict() {
    return hasVerdict;
  }

  boolean hasEnded() {
    return !closed.equals(Instant.MIN) && !watched.isAfter(closed);
  }

  /** The findings that held when the stream was last heard of, the worst first. */
  List<Event> standing() {
    return everFound().stream()
        .filter(this::stands)
        .sorted(Comparator.comparing(Event::health))
        .collect(Collectors.toList());
  }

  Collection<Event> everFound() {
    return newestFound.values();
  }

  /** A stream that is watched again after it was closed starts with no findings. */
  boolean stands(Event found) {
    return found.equals(newest.get(found.key())) && (hasEnded() || found.time.isAfter(closed));
  }

  Health health() {
    return standing().stream()
        .map(Event::health)
        .findFirst()
        .orElse(hasVerdict ? Health.OK : Health.UNCHECKED);
  }

  /** By topic, each partition as the newest standing finding saw it. */
  Map<String, Map<Integer, PartitionState>> partitions() {
    List<Event> oldestFirst = standing();
    oldestFirst.sort(Comparator.comparing(event -> event.time));
    Map<String, Map<Integer, PartitionState>> byTopic = new TreeMap<>();
    for (Event event : oldestFirst) {
      for (PartitionState state : event.partitions) {
        byTopic
            .computeIfAbsent(state.partition().topic(), topic -> new TreeMap<>())
            .put(state.partition().number(), state);
      }
    }
    return byTopic;
  }
}
