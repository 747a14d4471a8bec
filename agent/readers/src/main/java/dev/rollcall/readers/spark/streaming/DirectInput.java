package dev.rollcall.readers.spark.streaming;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A direct stream of either connector. It is widened on entry to {@code compute()}, the one place
 * that a fresh start, a recovery, a running job and a late attach all pass through.
 */
abstract class DirectInput extends KafkaInput implements StreamControl {
  final TopicPartitions partitions;

  final List<Object> restoredBatches;

  /** The detours of the batches that Spark still holds, by their RDD. */
  private final Map<Object, Map<Partition, Detour>> detoursByRdd =
      Collections.synchronizedMap(new WeakHashMap<>());

  private boolean isComputing;
  private @Nullable BatchReader reader;
  private int batchesUnseen;

  DirectInput(Object stream, SparkApp app, KafkaSettings settings, TopicPartitions partitions) {
    super(stream, app, settings);
    this.partitions = partitions;
    this.restoredBatches = new ArrayList<>(Scala.map(generatedRdds()).values());
    this.batchesUnseen = -restoredBatches.size();
  }

  /** Makes the stream's other parts agree with these moves, before its offsets are changed. */
  abstract void prepare(Map<Partition, AssignmentChange> moves);

  abstract long offsetIn(Object end);

  /** A copy of a value in {@code clamp}'s map with a lower offset. */
  abstract Object lower(Object end, long offset);

  /** The stream will stand here after this batch, and not at the log's end. */
  void stopsAt(Object key, long offset) {}

  /** Sets a setting in one batch's RDD. */
  abstract void setInRdd(Object rdd, String name, String value);

  /** Whatever the first batch of this run needs before the stream touches its consumer. */
  void beforeFirstBatch() {}

  final void open(ReaderType readerType, JobClient client, @Nullable Pattern pattern) {
    open(
        spec(readerType, client)
            .batches(
                app.batchMillis,
                readerType.readsInBatches() ? app.facts.gapSupport(stream) : null,
                app.recovered)
            .feedingWindowOrState(app.feedsWindowOrState(stream))
            .matching(pattern),
        client);
    reader = new BatchReader(app.readers, handle(), this, readerType.subscribes(), app.timer);
    Settings settings = app.readers.settings();
    if (app.recovered && readerType.canBeNarrowed() && settings.repairs() && settings.hasShares()) {
      restoredBatches.forEach(rdd -> keepToShares(rdd, settings));
    }
  }

  final BatchReader reader() {
    return Objects.requireNonNull(reader, "the stream was not opened");
  }

  final void beforeCompute() {
    if (!reader().hasComputed()) {
      beforeFirstBatch();
    }
    reader().beforeCompute();
    restoredBatches.clear();
    isComputing = true;
  }

  /** The RDD is null if none was made. */
  final void afterCompute(@Nullable Object rdd) {
    if (isComputing) {
      isComputing = false;
      Map<Partition, Detour> detours = reader().detours().end();
      if (rdd != null && !detours.isEmpty()) {
        detoursByRdd.put(rdd, detours);
      }
    }
  }

  /**
   * Returns the offsets to read up to, with each backlog cut to its pace and each detour to its
   * slice.
   */
  final Object beforeClamp(Object ends) {
    Object paced = ends;
    for (Partition partition : reader().beforeClamp()) {
      Object key = partitions.write(partition);
      Object end = Scala.get(ends, key);
      Object position = Scala.get(currentOffsets(), key);
      if (end != null && position != null) {
        long limit = reader().limit(partition, (Long) position, offsetIn(end), app.batchMillis);
        if (limit < offsetIn(end)) {
          stopsAt(key, limit);
          paced = Scala.updated(paced, key, lower(end, limit));
        }
      }
    }
    // Only the end of Spark's own compute() puts the live offsets back.
    return isComputing ? withDetours(paced) : paced;
  }

  /** Takes the detours out of the batches that a checkpoint is about to hold. */
  final void keepDetoursOut(Object checkpointData) {
    if (detoursByRdd.isEmpty()) {
      return;
    }
    Scala.map(Reflect.call(checkpointData, "batchForTime"))
        .forEach(
            (time, batch) -> {
              Map<Partition, Detour> detours =
                  detoursByRdd.getOrDefault(
                      Scala.get(generatedRdds(), time), Collections.emptyMap());
              Arrays.asList((Object[]) batch).replaceAll(range -> withoutDetour(range, detours));
            });
  }

  /** The job's ranges for {@code commitAsync}, without those that would take a commit back. */
  final Object committable(Object ranges) {
    if (!reader().detours().wereTaken()) {
      return ranges;
    }
    List<Object> kept = new ArrayList<>(Arrays.asList((Object[]) ranges));
    kept.removeIf(
        range ->
            !reader()
                .detours()
                .mayCommit(TopicPartitions.read(range), (Long) Reflect.call(range, "untilOffset")));
    return kept.toArray(Arrays.copyOf((Object[]) ranges, 0));
  }

  @Override
  public final void beginNextBatchAt(Partition partition, long offset) {
    Reflect.set(
        stream,
        "currentOffsets",
        Scala.updated(currentOffsets(), partitions.write(partition), offset));
  }

  @Override
  final void submitted(Object time, List<BatchReader.Part> parts) {
    Object rdd = Scala.get(generatedRdds(), time);
    if (rdd == null) {
      return;
    }
    if (!reader().hasComputed() && ++batchesUnseen == 2) {
      Finding unseen =
          StreamFindings.leftAlone(
              "stream-" + id, "its class makes batches without Spark's own compute()");
      handle().tell(new Hindered(unseen));
    }
    if (Reflect.canCall(rdd, "offsetRanges")) {
      Map<Partition, OffsetRange> ranges = new HashMap<>();
      for (Object range : (Object[]) Reflect.call(rdd, "offsetRanges")) {
        ranges.put(
            TopicPartitions.read(range),
            new OffsetRange(
                (Long) Reflect.call(range, "fromOffset"),
                (Long) Reflect.call(range, "untilOffset")));
      }
      parts.add(reader().submitted(ranges));
    }
  }

  @Override
  public final KafkaSettings kafka() {
    return kafka;
  }

  @Override
  public final int size() {
    return Scala.size(currentOffsets());
  }

  @Override
  public final Map<Partition, Long> offsets() {
    return TopicPartitions.readOffsets(Scala.map(currentOffsets()));
  }

  @Override
  public final void move(Map<Partition, AssignmentChange> moves) {
    Object offsets = currentOffsets();
    // Until the 0-10 stream starts its map is empty, and it fills it only if it still is.
    boolean filled = Scala.size(offsets) > 0;
    for (Map.Entry<Partition, AssignmentChange> move : moves.entrySet()) {
      Object key = partitions.write(move.getKey());
      offsets =
          move.getValue().kind == AssignmentChange.Kind.WITHHOLD
              ? Reflect.call(offsets, "$minus", key)
              : Scala.updated(offsets, key, move.getValue().start.offset());
    }
    prepare(moves);
    if (filled) {
      Reflect.set(stream, "currentOffsets", offsets);
    }
  }

  /** The batches that a checkpoint brought back hold the settings of the run that wrote it. */
  final void setInRestoredBatches(String name, String value) {
    restoredBatches.forEach(rdd -> setInRdd(rdd, name, value));
  }

  /** A batch that a checkpoint brings back is run again without passing {@code compute()}. */
  private static void keepToShares(Object rdd, Settings settings) {
    Object[] ranges = (Object[]) Reflect.call(rdd, "offsetRanges");
    List<Object> kept = new ArrayList<>();
    for (Object range : ranges) {
      Partition partition = TopicPartitions.read(range);
      if (!settings.rulesOut(partition.topic(), partition.number())) {
        kept.add(range);
      }
    }
    Reflect.set(rdd, "offsetRanges", kept.toArray(Arrays.copyOf(ranges, 0)));
  }

  /**
   * If it throws, the stream is back at its live offsets, as the ends that Spark then keeps need.
   */
  private Object withDetours(Object ends) {
    Object cut = ends;
    try {
      for (Map.Entry<Partition, Detour> each :
          reader().detours().begin(app.batchMillis).entrySet()) {
        Object key = partitions.write(each.getKey());
        stopsAt(key, each.getValue().live());
        cut =
            Scala.updated(
                cut,
                key,
                lower(
                    Objects.requireNonNull(Scala.get(ends, key)), each.getValue().slice().until()));
      }
      return cut;
    } catch (RuntimeException | Error failure) {
      afterCompute(null);
      throw failure;
    }
  }

  /** The range is a tuple of the topic, the partition and its two offsets. */
  private static Object withoutDetour(Object range, Map<Partition, Detour> detours) {
    String topic = (String) Reflect.call(range, "_1");
    int number = (Integer) Reflect.call(range, "_2");
    Detour detour = detours.get(new Partition(topic, number));
    return detour == null
        ? range
        : Reflect.create(range.getClass(), topic, number, detour.live(), detour.live());
  }

  private Object currentOffsets() {
    return Reflect.get(stream, "currentOffsets");
  }

  private Object generatedRdds() {
    return Reflect.call(stream, "generatedRDDs");
  }
}
