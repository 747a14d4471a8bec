package dev.rollcall.readers.spark.rdd;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.ReaderEvent.RangesComplete;
import dev.rollcall.core.ReaderEvent.RangesGiven;
import dev.rollcall.core.ReaderEvent.RangesTaken;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import dev.rollcall.readers.spark.Connectors;
import dev.rollcall.readers.spark.ExecutorSettings;
import dev.rollcall.readers.spark.SparkFacts;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One application's calls to {@code createRDD}. The job's own arguments are never written to. */
final class RangeReader {
  private final Readers readers;
  private final RangeSource source;
  private final FetchingJvms workers;
  private final Runnable forget;
  private final ReaderHandle handle;
  private final Timer timer = new Timer();

  /** Null once the reader has begun. */
  private @Nullable Origin origin;

  private Map<String, String> raise = Collections.emptyMap();
  private String groupPadding = "";

  RangeReader(Readers readers, RangeSource source, Runnable forget) {
    SparkFacts facts = new SparkFacts(source.sparkContext);
    String job = readers.jobName(facts.appName, source.kafka.group());
    this.readers = readers;
    this.source = source;
    this.workers = facts.workers;
    this.forget = forget;
    ReaderSpec spec =
        new ReaderSpec(
                ReaderType.RANGES,
                source.client.clusterName(),
                source.client.sharingKey(),
                job,
                source.kafka)
            .batches(0, Connectors.gapSupportBeside(source.rangeClass, facts.allowsGaps), false);
    origin = new Origin(job, readers.nextName("rdd"), source.rangeClass.getClassLoader());
    handle =
        readers.open(
            facts.describe(spec), source.fetcher(workers), source.client::connect, this::isOver);
  }

  /** Waits for a verdict on these ranges, and returns those to read in their place. */
  synchronized Object[] read(Object[] given) {
    Map<Partition, OffsetRange> ranges = spansOf(given);
    handle.tell(new RangesGiven(ranges));
    if (readers.settings().mode() == Mode.STRICT && namesSeveralOfATopic(ranges)) {
      // The job's end would be too late to fail it.
      handle.tell(new RangesComplete());
    }
    if (origin != null) {
      handle.begin(origin);
      origin = null;
    }
    Object[] toRead = given.clone();
    ReaderStatus plan = handle.await(timer);
    boolean moved = plan != null && apply(plan, toRead);
    handle.tell(new RangesTaken());
    handle.flushFindings(new Timer());
    if (plan != null && !plan.waiting) {
      timer.renew();
    }
    handle.enforce();
    return moved ? toRead : given;
  }

  /** These settings, or a copy with the raised fetch size. */
  synchronized Object raised(Object settings) {
    if (raise.isEmpty()) {
      return settings;
    }
    if (!(settings instanceof Map)) {
      Map.Entry<String, String> size = raise.entrySet().iterator().next();
      return Scala.updated(settings, size.getKey(), size.getValue());
    }
    Map<Object, Object> copy = new HashMap<>((Map<?, ?>) settings);
    copy.putAll(raise);
    // Spark, too, reads a missing group as "null".
    copy.put("group.id", copy.get("group.id") + groupPadding);
    return copy;
  }

  void end(Timer atEnd) {
    handle.tell(new RangesComplete());
    handle.close();
    handle.flush(atEnd);
  }

  /** The runtime asks now and then, and closes a reader that is. */
  private boolean isOver() {
    boolean over = source.hasStopped();
    if (over) {
      forget.run();
      handle.tell(new RangesComplete());
    }
    return over;
  }

  /** Returns whether a range was moved. */
  private boolean apply(ReaderStatus plan, Object[] ranges) {
    handle.applyRaise(
        plan,
        source.kafka,
        () -> source.fetcher(workers),
        (property, bytes) -> {
          raise = Collections.singletonMap(property, Long.toString(bytes));
          groupPadding = ExecutorSettings.padded("");
        });
    return !handle
        .applyMoves(plan, any -> Collections.emptyMap(), moves -> moveUp(ranges, moves))
        .isEmpty();
  }

  /** A range that has expired whole stays as an empty one, so the RDD keeps its partitions. */
  private void moveUp(Object[] ranges, Map<Partition, AssignmentChange> moves) {
    for (int i = 0; i < ranges.length; i++) {
      Partition partition = TopicPartitions.read(ranges[i]);
      AssignmentChange move = moves.get(partition);
      if (move != null) {
        OffsetRange range = offsetsOf(ranges[i]);
        ranges[i] =
            Reflect.create(
                source.rangeClass,
                partition.topic(),
                partition.number(),
                Math.max(range.from(), move.start.offset()),
                Math.max(range.until(), move.start.offset()));
      }
    }
  }

  /** A job may split a partition into several ranges, to read it with several tasks. */
  private static Map<Partition, OffsetRange> spansOf(Object[] ranges) {
    Map<Partition, OffsetRange> spans = new HashMap<>();
    for (Object range : ranges) {
      spans.merge(
          TopicPartitions.read(range),
          offsetsOf(range),
          (a, b) -> new OffsetRange(Math.min(a.from(), b.from()), Math.max(a.until(), b.until())));
    }
    return spans;
  }

  private static OffsetRange offsetsOf(Object range) {
    return new OffsetRange(
        (Long) Reflect.call(range, "fromOffset"), (Long) Reflect.call(range, "untilOffset"));
  }

  private static boolean namesSeveralOfATopic(Map<Partition, OffsetRange> ranges) {
    return Partitions.numbersByTopic(ranges.keySet()).size() < ranges.size();
  }
}
