package dev.rollcall.readers.spark.query;

import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.spark.Options;
import dev.rollcall.support.reflect.Reflect;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the calls that Spark makes on one source into the triggers and batches of a {@link
 * QueryReader}.
 */
final class QueryCalls {
  private static final String CURRENT = "currentPartitionOffsets";

  private final Object spark;
  private final QuerySource source;
  private final QueryRun run;
  private final QueryReader reader;

  /** The Scala map that the trigger in progress starts at, or null for the query's initial one. */
  private @Nullable Object start;

  /** The offset that the latest batch ends at. */
  private @Nullable Object end;

  private boolean veryFirst;

  QueryCalls(Readers readers, Object spark) {
    this.spark = spark;
    this.source = new QuerySource(spark);
    this.run = new QueryRun();
    this.reader = new QueryReader(readers, source, run);
  }

  /** Spark 3 asks for the initial offsets only as long as no batch has succeeded. */
  void initialOffsetsWereAsked() {
    veryFirst = true;
  }

  /** The next trigger starts at this offset, or with null at the initial one. */
  void triggerBegins(@Nullable Object offset) {
    begin(offset == null ? null : source.fromOffset(offset));
  }

  /** Returns the offset that the batch ends at. */
  Object triggerEnds(Object offset) {

    Object found = source.fromOffset(offset);
    Object ends = endsFor(found);
    return ends.equals(found) ? offset : source.toOffset(ends);
  }

  /** Returns the offset that the batch starts at. */
  Object batchBegins(Object offset, Object givenEnd) {
    end = givenEnd;
    Object given = source.fromOffset(offset);
    Map<Partition, Long> moved = reader.submitted(QuerySource.read(given), ends(), veryFirst);
    veryFirst = false;
    return moved.isEmpty() ? offset : source.toOffset(source.write(given, moved));
  }

  /** Spark 2.4 has one method for both, and leaves its result in two fields. */
  void rangeWasSet(@Nullable Object givenEnd) {
    veryFirst = start == null;
    start = Reflect.get(spark, "startPartitionOffsets");
    if (givenEnd != null) {
      Reflect.set(
          spark,
          "startPartitionOffsets",
          source.fromOffset(batchBegins(source.toOffset(start), givenEnd)));
    } else {
      Reflect.set(spark, "endPartitionOffsets", endsFor(Reflect.get(spark, "endPartitionOffsets")));
    }
  }

  /** The older source remembers its last ends itself. */
  void olderTriggerBegins() {
    begin(Options.valueOf(Reflect.get(spark, CURRENT)));
  }

  Object olderTriggerEnds(Object offset) {
    veryFirst = start == null;
    start = veryFirst ? Reflect.callPrivate(spark, "initialPartitionOffsets") : start;
    Object changed = triggerEnds(offset);
    Reflect.set(spark, CURRENT, Options.of(spark, source.fromOffset(changed)));
    return changed;
  }

  Object olderTriggerEndsInOption(Object option) {
    Object offset = Options.valueOf(option);
    return offset == null ? option : Options.of(spark, olderTriggerEnds(offset));
  }

  /** Takes and returns a Scala option, which is empty for the query's first batch. */
  Object olderBatchBegins(Object option, Object givenEnd) {
    end = givenEnd;
    Object offset = Options.valueOf(option);
    veryFirst = offset == null;
    Object given =
        offset == null
            ? Reflect.callPrivate(spark, "initialPartitionOffsets")
            : source.fromOffset(offset);
    Map<Partition, Long> starts = QuerySource.read(given);
    Map<Partition, Long> moved =
        start == null && isRestoring()
            ? reader.restored(starts, ends())
            : reader.submitted(starts, ends(), veryFirst);
    return moved.isEmpty()
        ? option
        : Options.of(spark, source.toOffset(source.write(given, moved)));
  }

  /** Returns what to run once the older source has made the batch. */
  Runnable lendSettings() {
    return source.lendSettings();
  }

  /** Spark's message lists the partitions that were "Specified" and those that are assigned. */
  void failed(Throwable failure) {
    if (String.valueOf(failure.getMessage()).contains("Specified")
        && !source.givenStarts().isEmpty()) {
      reader.refusedToStart();
    }
  }

  void stopped() {
    reader.stopped(end != null && run.hasCommitted(spark, source.toOffset(source.fromOffset(end))));
  }

  boolean hasEnded() {
    return run.hasEnded();
  }

  private void begin(@Nullable Object offsets) {
    start = offsets;
    if (offsets != null) {
      reader.resume(QuerySource.read(offsets).keySet());
    }
  }

  private Object endsFor(Object found) {
    Map<Partition, Long> sparks = QuerySource.read(found);
    Map<Partition, Long> changed =
        new HashMap<>(
            reader.triggered(QuerySource.read(Objects.requireNonNull(start)), sparks, veryFirst));
    changed.entrySet().removeAll(sparks.entrySet());
    return source.write(found, changed);
  }

  private Map<Partition, Long> ends() {
    return QuerySource.read(source.fromOffset(Objects.requireNonNull(end)));
  }

  private static boolean isRestoring() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getMethodName().endsWith("populateStartOffsets"));
  }
}
