package dev.rollcall.watch;

import dev.rollcall.model.Partition;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream's topics, and what its adapter reports about reading them. It is thread-safe. */
public final class TopicWatches {
  private final Map<String, TopicWatch> byName = new ConcurrentHashMap<>();
  private final Function<String, TopicWatch> factory;
  private volatile Set<Partition> catchingUp = Collections.emptySet();
  private boolean closed;

  TopicWatches(Function<String, TopicWatch> factory) {
    this.factory = factory;
  }

  /** The added partitions whose backlog is not yet read. It costs one volatile read. */
  public Set<Partition> catchingUp() {
    return catchingUp;
  }

  /** Whether the ledger follows this stream's offsets. Without added partitions it need not. */
  public boolean tracksOffsets() {
    return all().stream().anyMatch(topic -> topic.progress.hasAdded());
  }

  /** All up to these offsets is processed, with no failure before. */
  public void processed(Map<Partition, Long> until) {
    forEach(until, (topic, offsets) -> topic.progress.processed(offsets));
  }

  /** These partitions' backlogs are read. */
  void caughtUp(Map<Partition, Long> at) {
    forEach(at, (topic, offsets) -> topic.caughtUp(offsets.keySet()));
    refresh();
  }

  /** The reader lost these partitions before it had caught up. */
  public void gaveUp(Map<Partition, Long> at) {
    forEach(at, (topic, offsets) -> topic.progress.endCatchUp(offsets.keySet()));
    refresh();
  }

  void failed(Map<Partition, Long> from) {
    forEach(from, (topic, offsets) -> topic.progress.failed(offsets.keySet()));
  }

  synchronized TopicWatch get(String topic) {
    TopicWatch watch = byName.computeIfAbsent(topic, factory);
    if (closed) {
      watch.close();
    }
    return watch;
  }

  @Nullable TopicWatch find(String topic) {
    return byName.get(topic);
  }

  Collection<TopicWatch> all() {
    return byName.values();
  }

  synchronized void refresh() {
    Set<Partition> behind = new HashSet<>();
    all().forEach(topic -> behind.addAll(Partitions.of(topic.topic, topic.progress.catchingUp())));
    catchingUp = behind;
  }

  void keepOnly(Set<String> names) {
    for (TopicWatch topic : all()) {
      if (!names.contains(topic.topic) && byName.remove(topic.topic, topic)) {
        topic.close();
      }
    }
  }

  void flush(long deadline) {
    all().forEach(topic -> topic.page.flush(deadline));
  }

  /** What was found keeps standing: a job that ends has not thereby been mended. */
  synchronized void close() {
    closed = true;
    all().forEach(topic -> topic.page.close());
  }

  private void forEach(
      Map<Partition, Long> offsets, BiConsumer<TopicWatch, Map<Integer, Long>> note) {
    Partitions.byTopic(offsets)
        .forEach(
            (name, some) -> {
              TopicWatch topic = byName.get(name);
              if (topic != null) {
                note.accept(topic, some);
                topic.page.save();
              }
            });
  }
}
