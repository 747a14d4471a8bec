package dev.rollcall.readers.spark.query;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.support.reflect.Reflect;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/** The Kafka sources of this JVM's Structured Streaming queries. */
public final class StructuredQueries {
  public final UnbatchedQueries unbatched;

  private final Readers readers;

  /** Empty for a source that is left alone. */
  private final Map<Object, Optional<QueryCalls>> bySource =
      Collections.synchronizedMap(new WeakHashMap<>());

  public StructuredQueries(Readers readers) {
    this.readers = readers;
    this.unbatched = new UnbatchedQueries(readers);
  }

  /** A query that was widened stays guarded in every mode, since it cannot be narrowed again. */
  public Optional<QueryCalls> of(Object source) {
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

  public void stopped(Object source) {
    Optional<QueryCalls> calls = bySource.put(source, Optional.empty());
    if (calls != null) {
      calls.ifPresent(QueryCalls::stopped);
    }
  }
}
