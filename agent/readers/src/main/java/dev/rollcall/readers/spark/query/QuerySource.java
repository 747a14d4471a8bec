package dev.rollcall.readers.spark.query;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.spark.ExecutorSettings;
import dev.rollcall.readers.spark.Options;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import dev.rollcall.support.reflect.Scala;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's Kafka source, in any of its three forms: {@code KafkaSource}, 2.4's {@code
 * KafkaMicroBatchReader}, and {@code KafkaMicroBatchStream} from 3.0.
 */
final class QuerySource {
  private static final String PREFETCHED = "allDataForTriggerAvailableNow";

  /** What {@code startingOffsets} takes for a log's end. */
  private static final long LATEST = -1;

  final QueryStrategy strategy;
  final boolean failsOnDataLoss;

  /** Whether the job limits its batches itself. */
  final boolean isLimited;

  private final Object source;
  private final Object offsetReader;
  private final Set<Partition> assigned = new TreeSet<>();

  /**
   * Up to Spark 2.1.0 a source is a case class, and a key in its query's maps of offsets. With a
   * changed field it would not be found there, and the query would start over.
   */
  private final boolean hashesItsFields;

  private @Nullable Object raisedSettings;

  QuerySource(Object source) {
    this.source = source;
    this.offsetReader = offsetReaderOf(source);
    this.hashesItsFields = Reflect.canCall(source, "productArity");
    this.strategy = new QueryStrategy(offsetReader);
    this.failsOnDataLoss = (Boolean) Reflect.get(source, "failOnDataLoss");
    this.isLimited = Options.valueOf(Reflect.get(source, "maxOffsetsPerTrigger")) != null;
  }

  static Object offsetReaderOf(Object source) {
    return fieldOf(source, "kafkaOffsetReader", "kafkaReader", source);
  }

  /** Reads a Scala map of offsets. */
  static Map<Partition, Long> read(Object offsets) {
    return TopicPartitions.readOffsets(Scala.map(offsets));
  }

  /** A Scala map with these offsets and any others of the given one. */
  Object write(Object theirs, Map<Partition, Long> offsets) {
    Object all = theirs;
    for (Map.Entry<Partition, Long> offset : offsets.entrySet()) {
      all = Scala.updated(all, strategy.partitions.write(offset.getKey()), offset.getValue());
    }
    return all;
  }

  /** Spark's {@code KafkaSourceOffset} around such a map. */
  Object toOffset(Object offsets) {
    return Reflect.create(beside("KafkaSourceOffset"), offsets);
  }

  /** The map in an offset. The older source also gets the text of a checkpoint for one. */
  Object fromOffset(Object offset) {
    Object parsed =
        Reflect.hasField(offset, "partitionToOffsets")
            ? offset
            : Reflect.callStatic(beside("KafkaSourceOffset"), "apply", offset);
    return Reflect.get(parsed, "partitionToOffsets");
  }

  /** Before Spark 2.4, a gap in the offsets counts as data loss. */
  @Nullable GapSupport gapSupport() {
    boolean old =
        Reflect.canCall(offsetReader, "fetchLatestOffsets") || offsetReader.equals(source);
    return old && failsOnDataLoss ? GapSupport.ABSENT : null;
  }

  /** The offsets in {@code startingOffsets}, if it names any. */
  Map<Partition, Long> givenStarts() {
    Object starts = Reflect.get(source, "startingOffsets");
    return Reflect.hasField(starts, "partitionOffsets")
        ? read(Reflect.get(starts, "partitionOffsets"))
        : Collections.emptyMap();
  }

  /** Whether the query, without a checkpoint, starts every partition at its end. */
  boolean startsAtEnd() {
    Collection<Long> given = givenStarts().values();
    return given.isEmpty()
        ? Reflect.get(source, "startingOffsets").getClass().getSimpleName().startsWith("Latest")
        : given.stream().allMatch(offset -> offset == LATEST);
  }

  /** Asks the cluster with the query's own client, as Spark does before each batch. */
  Map<Partition, Long> logEnds() {
    Object none = Options.of(source, null);
    return ask(
        () ->
            Reflect.canCall(offsetReader, "fetchLatestOffsets", none)
                ? Reflect.call(offsetReader, "fetchLatestOffsets", none)
                : Reflect.callPrivate(offsetReader, "fetchLatestOffsets"));
  }

  Map<Partition, Long> logStarts() {
    return ask(() -> Reflect.callPrivate(offsetReader, "fetchEarliestOffsets"));
  }

  /** The option {@code startingTimestamp}, from Spark 3.2. */
  @Nullable Long startingTimestamp() {
    Object starts = Reflect.get(source, "startingOffsets");
    return Reflect.hasField(starts, "timestamp") ? (Long) Reflect.get(starts, "timestamp") : null;
  }

  /** The logs' starts, or the first records from {@link #startingTimestamp} on. */
  Map<Partition, Long> firstWanted() {
    Long time = startingTimestamp();
    if (time == null) {
      return logStarts();
    }
    Object strategy =
        Reflect.get(Reflect.get(source, "startingOffsets"), "strategyOnNoMatchingStartingOffset");
    // As an end, a time that no record has reached gives the log's end and no error.
    return ask(
        () ->
            fromOffset(
                Reflect.call(
                    offsetReader, "fetchGlobalTimestampBasedOffsets", time, false, strategy)));
  }

  /** From now on Spark asks for the ends of these partitions too. */
  void widen(Collection<Partition> more) {
    assigned.addAll(strategy.assigned());
    assigned.addAll(more);
    List<Object> all = strategy.partitions.append(Collections.emptyList(), assigned);
    // Such a source keeps its first consumer, and so never asks its strategy again.
    if (!hashesItsFields) {
      strategy.assign(all);
    }
    // An offset reader that uses the admin client has no consumer, and any other makes it late.
    Object consumer = fieldOf(offsetReader, "_consumer", "consumer", offsetReader);
    if (!consumer.equals(offsetReader)) {
      Reflect.run(consumer, "assign", all);
      Reflect.run(consumer, "pause", all);
    }
    if (Reflect.hasField(offsetReader, "cacheTimestampNanos")) {
      Reflect.set(offsetReader, "cacheTimestampNanos", Options.of(source, null));
    }
  }

  /** {@code Trigger.AvailableNow} looks its ends up once, and may have done so without these. */
  void readUpTo(Collection<Partition> partitions, Supplier<Map<Partition, Long>> logEnds) {
    Object ends =
        Reflect.hasField(source, PREFETCHED) ? Reflect.getOrNull(source, PREFETCHED) : null;
    if (ends != null && !read(ends).keySet().containsAll(partitions)) {
      Map<Partition, Long> lacking = new HashMap<>(logEnds.get());
      lacking.keySet().retainAll(partitions);
      lacking.keySet().removeAll(read(ends).keySet());
      Reflect.set(source, PREFETCHED, write(ends, lacking));
    }
  }

  /** As in {@link ExecutorSettings}, a padded group id makes executors drop cached consumers. */
  void setForExecutors(String name, long value) {
    Map<Object, Object> settings =
        new HashMap<>((Map<?, ?>) Reflect.get(source, "executorKafkaParams"));
    settings.put(name, Long.toString(value));
    settings.put("group.id", ExecutorSettings.padded(settings.get("group.id")));
    if (hashesItsFields) {
      raisedSettings = settings;
    } else {
      Reflect.set(source, "executorKafkaParams", settings);
    }
  }

  /** Puts in a raise that the source may hold only while it makes a batch. Returns its undoing. */
  Runnable lendSettings() {
    if (raisedSettings == null) {
      return () -> {};
    }
    Object own = Reflect.get(source, "executorKafkaParams");
    Reflect.set(source, "executorKafkaParams", raisedSettings);
    return () -> Reflect.set(source, "executorKafkaParams", own);
  }

  private Class<?> beside(String name) {
    Class<?> type = source.getClass();
    return Reflect.load(type.getClassLoader(), type.getName().replaceAll("\\w+$", name));
  }

  /** An interrupt is how a query is stopped, so it must outlive the agent's question. */
  private static Map<Partition, Long> ask(Supplier<Object> request) {
    try {
      return read(request.get());
    } catch (ReflectionFailure failure) {
      if (failure.getCause() instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw failure;
    }
  }

  /** The value of whichever of two fields this version has, if it is set. */
  private static Object fieldOf(Object owner, String name, String olderName, Object otherwise) {
    return Stream.of(name, olderName)
        .filter(field -> Reflect.hasField(owner, field))
        .findFirst()
        .map(field -> Reflect.getOrNull(owner, field))
        .orElse(otherwise);
  }
}
