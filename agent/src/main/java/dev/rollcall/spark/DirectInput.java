package dev.rollcall.spark;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Pace;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A direct stream of either connector. It is widened on entry to {@code compute()}, the one place
 * that a fresh start, a recovery, a running job and a late attach all pass through.
 */
abstract class DirectInput extends KafkaInput {
  final TopicPartitions partitions;

  private final Pace pace = new Pace();
  private final List<Object> restoredBatches;
  private volatile Object seenOffsets;
  private int seenSize;
  private boolean computedBefore;
  private int batchesUnseen;

  DirectInput(Object stream, SparkApp app, KafkaSettings settings, TopicPartitions partitions) {
    super(stream, app, settings);
    this.partitions = partitions;
    this.seenOffsets = currentOffsets();
    this.restoredBatches = new ArrayList<>(Scala.map(generatedRdds()).values());
    this.batchesUnseen = -restoredBatches.size();
  }

  /** Makes the stream's other parts agree with these starts, before its offsets are changed. */
  abstract void prepare(Plan plan, Map<Partition, Long> starts);

  /** Takes in that the stream, or the job's subclass of it, now has these partitions. */
  abstract void adopt(Map<Partition, Long> offsets);

  abstract boolean subscribes();

  abstract long offsetIn(Object end);

  /** A copy of a value in {@code clamp}'s map with a lower offset. */
  abstract Object lower(Object key, Object end, long offset);

  /** Sets a setting in one batch's RDD. */
  abstract void setInRdd(Object rdd, String name, String value);

  /** Whatever the first batch of this run needs before the stream touches its consumer. */
  void beforeFirstBatch() {}

  final void beforeCompute() {
    if (computedBefore) {
      watch().renewPatience();
      catchUpWithStream();
      return;
    }
    computedBefore = true;
    watch().await();
    beforeFirstBatch();
    catchUpWithStream();
    watch().enforce();
    restoredBatches.clear();
  }

  /** Returns the offsets to read up to, with each backlog cut to its pace. */
  final Object beforeClamp(Object ends) {
    // A subscriber has just learned of new partitions, and has not read from them yet.
    if (subscribes() && Scala.size(ends) != seenSize) {
      catchUpWithStream();
    }
    Set<Partition> behind = watch().topics().catchingUp();
    pace.keepOnly(behind);
    Object paced = ends;
    for (Partition partition : behind) {
      Object key = partitions.write(partition);
      Object end = Scala.get(ends, key);
      Object position = Scala.get(currentOffsets(), key);
      if (end != null && position != null) {
        long rate = app.settings().catchUpRate();
        long limit = pace.limit(partition, (Long) position, offsetIn(end), rate, app.batchMillis);
        paced = limit < offsetIn(end) ? Scala.updated(paced, key, lower(key, end, limit)) : paced;
      }
    }
    return paced;
  }

  @Override
  final void submitted(Object time, List<BatchPart> parts) {
    seenOffsets = currentOffsets();
    Object rdd = Scala.get(generatedRdds(), time);
    if (rdd == null) {
      return;
    }
    if (!computedBefore && ++batchesUnseen == 2) {
      watch().leftAlone("its class makes batches without Spark's own compute()");
    }
    if (Reflect.canCall(rdd, "offsetRanges")) {
      parts.add(new BatchPart(watch(), (Object[]) Reflect.call(rdd, "offsetRanges"), pace.ends()));
    }
  }

  @Override
  public final Map<Partition, Long> positions() {
    return TopicPartitions.readOffsets(Scala.map(seenOffsets));
  }

  /** The batches that a checkpoint brought back hold the settings of the run that wrote it. */
  final void setInRestoredBatches(String name, String value) {
    restoredBatches.forEach(rdd -> setInRdd(rdd, name, value));
  }

  /** Makes these the job's own partitions, except for those that the agent added. */
  final void holdAt(Map<Partition, Long> offsets) {
    Set<Partition> own = new HashSet<>(offsets.keySet());
    own.removeAll(holdings.added());
    holdings.assign(own);
    offsets.forEach(holdings::startAt);
  }

  final Object currentOffsets() {
    return Reflect.get(stream, "currentOffsets");
  }

  final void applyChanges() {
    if (watch().changes().arePending()) {
      applyRaise();
      watch().changes().applyPlan(this::apply);
    }
  }

  private void catchUpWithStream() {
    seenOffsets = currentOffsets();
    int size = Scala.size(seenOffsets);
    if (size != seenSize) {
      seenSize = size;
      Map<Partition, Long> offsets = positions();
      if (!holdings.held().equals(offsets.keySet())) {
        adopt(offsets);
        watch().holdingsChanged();
      }
    }
    applyChanges();
  }

  private void apply(Plan plan) {
    Map<Partition, Long> starts = plan.offsets(positions());
    Object offsets = currentOffsets();
    // Until the 0-10 stream starts its map is empty, and it fills it only if it still is.
    boolean filled = Scala.size(offsets) > 0;
    for (Map.Entry<Partition, Long> start : starts.entrySet()) {
      offsets = Scala.updated(offsets, partitions.write(start.getKey()), start.getValue());
    }
    prepare(plan, starts);
    if (filled) {
      Reflect.set(stream, "currentOffsets", offsets);
      seenOffsets = offsets;
      seenSize = Scala.size(offsets);
    }
  }

  private Object generatedRdds() {
    return Reflect.call(stream, "generatedRDDs");
  }
}
