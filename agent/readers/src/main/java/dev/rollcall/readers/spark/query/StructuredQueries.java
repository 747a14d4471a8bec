package dev.rollcall.readers.spark.query;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.support.reflect.Reflect;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The Kafka sources of this JVM's Structured Streaming queries. */
public final class StructuredQueries implements Hooks.QueryHooks {
  public final UnbatchedQueries unbatched;

  private final Readers readers;

  /** Empty for a source that is left alone. */
  private final Map<Object, Optional<QueryCalls>> bySource =
      Collections.synchronizedMap(new WeakHashMap<>());

  public StructuredQueries(Readers readers) {
    this.readers = readers;
    this.unbatched = new UnbatchedQueries(readers);
  }

  @Override
  public void initialOffsetsWereAsked(Object source) {
    of(source).ifPresent(QueryCalls::initialOffsetsWereAsked);
  }

  @Override
  public void triggerBegins(Object source, @Nullable Object start) {
    of(source).ifPresent(calls -> calls.triggerBegins(start));
  }

  @Override
  public @Nullable Object triggerEnds(Object source, @Nullable Object end) {
    return changeEnd(source, end, QueryCalls::triggerEnds);
  }

  @Override
  public Object batchBegins(Object source, Object start, Object end) {
    return of(source).map(calls -> calls.batchBegins(start, end)).orElse(start);
  }

  @Override
  public void rangeWasSet(Object source, @Nullable Object end) {
    of(source).ifPresent(calls -> calls.rangeWasSet(end));
  }

  @Override
  public void olderTriggerBegins(Object source) {
    of(source).ifPresent(QueryCalls::olderTriggerBegins);
  }

  @Override
  public @Nullable Object olderTriggerEnds(Object source, @Nullable Object end) {
    return changeEnd(source, end, QueryCalls::olderTriggerEnds);
  }

  @Override
  public @Nullable Object olderTriggerEndsInOption(Object source, @Nullable Object end) {
    return changeEnd(source, end, QueryCalls::olderTriggerEndsInOption);
  }

  @Override
  public Object olderBatchBegins(Object source, Object start, Object end) {
    return of(source).map(calls -> calls.olderBatchBegins(start, end)).orElse(start);
  }

  @Override
  public @Nullable Runnable lendSettings(Object source) {
    return of(source).map(QueryCalls::lendSettings).orElse(null);
  }

  @Override
  public void failed(Object source, Throwable failure) {
    of(source).ifPresent(calls -> calls.failed(failure));
  }

  private @Nullable Object changeEnd(
      Object source, @Nullable Object end, BiFunction<QueryCalls, Object, Object> change) {
    return end == null ? null : of(source).map(calls -> change.apply(calls, end)).orElse(end);
  }

  /** A query that was widened stays guarded in every mode, since it cannot be narrowed again. */
  private Optional<QueryCalls> of(Object source) {
    Optional<QueryCalls> known = bySource.get(source);
    if (known != null || readers.settings().mode() == Mode.OFF) {
      return known != null ? known : Optional.empty();
    }
    // Spark 2.1 does not stop the sources of a query that has failed.
    bySource.values().removeIf(calls -> calls.isPresent() && calls.get().hasEnded());
    // Should the source not be as expected, this stands.
    bySource.put(source, Optional.empty());
    if (Reflect.hasField(source, "inRealTimeMode")
        && (Boolean) Reflect.get(source, "inRealTimeMode")) {
      unbatched.watch(QuerySource.offsetReaderOf(source));
      return Optional.empty();
    }
    Optional<QueryCalls> calls = Optional.of(new QueryCalls(readers, source));
    bySource.put(source, calls);
    return calls;
  }

  @Override
  public void stopped(Object source) {
    Optional<QueryCalls> calls = bySource.put(source, Optional.empty());
    if (calls != null) {
      calls.ifPresent(QueryCalls::stopped);
    }
  }
}
