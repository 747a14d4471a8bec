package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import dev.rollcall.support.reflect.TopicPartitions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Walks logs with a consumer that has the job's login and no group. It sees what the job would, and
 * takes only the offset, time and size of each record. The client must be 0.11 or newer, since an
 * older one's position does not move past a marker.
 */
final class ConsumerWalker implements LogProbe.Walker {
  private static final String CONFIG = "clients.consumer.ConsumerConfig";
  private static final long POLL_MILLIS = 50;
  private static final int MAX_BYTES_IN_A_FETCH = 4 << 20;

  /** About what a record takes in a batch besides its key and value. */
  private static final int RECORD_OVERHEAD = 10;

  private final KafkaClasses classes;
  private final ClientSettings connection;
  private final boolean committedOnly;
  private boolean forbidsCreation = true;

  ConsumerWalker(KafkaClasses classes, ClientSettings connection, boolean committedOnly) {
    this.classes = classes;
    this.connection = connection;
    this.committedOnly = committedOnly;
  }

  @Override
  public void walk(Map<Partition, OffsetWalk> walks, int bytesEach, Deadline stop)
      throws IOException {
    Map<Object, OffsetWalk> open = new HashMap<>();
    Class<?> key = classes.type("common.TopicPartition");
    walks.forEach((each, walk) -> open.put(Reflect.create(key, each.topic(), each.number()), walk));
    open.values().removeIf(OffsetWalk::isDone);
    if (open.isEmpty() || stop.hasPassed()) {
      return;
    }
    try {
      classes.within(() -> withConsumer(open, bytesEach, stop));
    } catch (RuntimeException failure) {
      if (forbidsCreation && Failures.is(failure, "UnsupportedVersionException")) {
        // A broker before 0.11 cannot be told not to create. These topics were just seen.
        forbidsCreation = false;
        walk(walks, bytesEach, stop);
      } else if (Failures.is(failure, "TopicAuthorizationException")) {
        throw new LookupException("this login lacks the READ right on the topic");
      } else if (!Failures.is(failure, "WakeupException")) {
        throw failure;
      }
    }
  }

  /** Lacks the partitions with no record from that time on. Null if the brokers cannot tell. */
  @Nullable Map<Partition, Long> offsetsForTime(Set<Partition> partitions, long time, Deadline stop)
      throws IOException {
    Map<Object, Long> times = new HashMap<>();
    ClientValues.topicPartitions(classes, partitions).forEach(key -> times.put(key, time));
    try {
      return classes.within(() -> offsetsForTimes(times, stop));
    } catch (RuntimeException failure) {
      if (Failures.is(failure, "UnsupportedVersionException")) {
        return null;
      }
      throw failure;
    }
  }

  private Map<Partition, Long> offsetsForTimes(Map<Object, Long> times, Deadline stop)
      throws IOException {
    int millis = stop.millisLeft();
    Object consumer = create(MAX_BYTES_IN_A_FETCH);
    Watchdog watchdog = new Watchdog(millis, () -> Reflect.run(consumer, "wakeup"));
    try {
      Map<Partition, Long> offsets = new HashMap<>();
      ((Map<?, ?>) Reflect.call(consumer, "offsetsForTimes", times))
          .forEach(
              (key, found) -> {
                if (found != null) {
                  offsets.put(TopicPartitions.read(key), (Long) Reflect.call(found, "offset"));
                }
              });
      return offsets;
    } finally {
      watchdog.cancel();
      KafkaClasses.closeAtOnce(consumer);
    }
  }

  private boolean withConsumer(Map<Object, OffsetWalk> open, int bytesEach, Deadline stop)
      throws IOException {
    int millis = stop.millisLeft();
    Object consumer = create(bytesEach);
    Watchdog watchdog = new Watchdog(millis, () -> Reflect.run(consumer, "wakeup"));
    try {
      Reflect.run(consumer, "assign", new ArrayList<>(open.keySet()));
      open.forEach((partition, walk) -> Reflect.run(consumer, "seek", partition, walk.next()));
      Map<?, ?> stableEnds =
          committedOnly
              ? (Map<?, ?>) Reflect.call(consumer, "endOffsets", new ArrayList<>(open.keySet()))
              : Collections.emptyMap();
      long bytes = 0;
      while (!open.isEmpty() && bytes < LogProbe.MAX_BYTES_IN_A_PASS && !stop.hasPassed()) {
        bytes += poll(consumer, open);
        dropFinished(consumer, open, stableEnds);
      }
      return true;
    } finally {
      watchdog.cancel();
      KafkaClasses.closeAtOnce(consumer);
    }
  }

  /** Returns the bytes that came. */
  private static long poll(Object consumer, Map<Object, OffsetWalk> open) {
    Duration wait = Duration.ofMillis(POLL_MILLIS);
    Object records =
        Reflect.call(
            consumer, "poll", Reflect.canCall(consumer, "poll", wait) ? wait : POLL_MILLIS);
    long bytes = 0;
    for (Map.Entry<Object, OffsetWalk> each : open.entrySet()) {
      for (Object record : (List<?>) Reflect.call(records, "records", each.getKey())) {
        long offset = (Long) Reflect.call(record, "offset");
        long size =
            length(record, "serializedKeySize")
                + length(record, "serializedValueSize")
                + RECORD_OVERHEAD;
        each.getValue().records(offset, offset, size, (Long) Reflect.call(record, "timestamp"));
        bytes += size;
      }
      each.getValue().skipTo((Long) Reflect.call(consumer, "position", each.getKey()));
    }
    return bytes;
  }

  private static void dropFinished(
      Object consumer, Map<Object, OffsetWalk> open, Map<?, ?> stableEnds) {
    List<Object> finished = new ArrayList<>();
    open.forEach(
        (partition, walk) -> {
          Long stableEnd = (Long) stableEnds.get(partition);
          boolean heldUp = stableEnd != null && stableEnd <= walk.next() && !walk.reachedEnd();
          if (heldUp) {
            walk.transaction();
          }
          if (heldUp || walk.isDone()) {
            finished.add(partition);
          }
        });
    finished.forEach(open::remove);
    Reflect.run(consumer, "pause", finished);
  }

  private static long length(Object record, String part) {
    return Math.max(0, (Integer) Reflect.call(record, part));
  }

  private Object create(int bytesEach) {
    Map<String, Object> settings = connection.forJavaClient();
    Class<?> bytes = classes.type("common.serialization.ByteArrayDeserializer");
    settings.put(
        "client.id", "rollcall-" + Integer.toHexString(ThreadLocalRandom.current().nextInt()));
    settings.put("key.deserializer", bytes);
    settings.put("value.deserializer", bytes);
    settings.put("enable.auto.commit", "false");
    // A reset would look like a gap.
    settings.put("auto.offset.reset", "none");
    settings.put("isolation.level", committedOnly ? "read_committed" : "read_uncommitted");
    settings.put("max.partition.fetch.bytes", bytesEach);
    settings.put("fetch.max.bytes", MAX_BYTES_IN_A_FETCH);
    settings.put("fetch.max.wait.ms", (int) POLL_MILLIS);
    settings.put("reconnect.backoff.ms", 1_000);
    classes.putIfKnown(settings, CONFIG, "enable.metrics.push", "false");
    if (forbidsCreation) {
      classes.putIfKnown(settings, CONFIG, "allow.auto.create.topics", "false");
    }
    Object unlogged;
    try {
      unlogged = Reflect.create(classes.type(CONFIG), settings, false);
    } catch (ReflectionFailure tooOld) {
      return Reflect.create(classes.consumer(), settings);
    }
    return Reflect.create(
        classes.consumer(), unlogged, Reflect.create(bytes), Reflect.create(bytes));
  }
}
