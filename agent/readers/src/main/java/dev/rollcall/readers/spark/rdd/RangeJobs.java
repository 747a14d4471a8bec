package dev.rollcall.readers.spark.rdd;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What the hooks in {@code KafkaUtils.createRDD} call, in the order of the methods here. A hook
 * sees one argument, so a call is put together on its thread.
 */
public final class RangeJobs {
  private static final ThreadLocal<Call> CALLS = new ThreadLocal<>();

  private final Readers readers;
  private final Map<Object, RangeReader> byKey = new ConcurrentHashMap<>();
  private final AtomicBoolean awaitsShutdown = new AtomicBoolean();

  public RangeJobs(Readers readers) {
    this.readers = readers;
  }

  public void calledIn(@Nullable Object sparkContext) {
    CALLS.remove();
    if (sparkContext != null && readers.settings().mode() != Mode.OFF) {
      CALLS.set(new Call(sparkContext));
    }
  }

  public void calledWith(@Nullable Object settings) {
    Call call = CALLS.get();
    if (call != null) {
      call.settings = settings;
    }
  }

  /** Returns the ranges to read. */
  public @Nullable Object reading(@Nullable Object given) {
    Call call = CALLS.get();
    Object[] ranges = (Object[]) given;
    if (call == null || call.settings == null || ranges == null || ranges.length == 0) {
      return given;
    }
    RangeSource source = new RangeSource(call.sparkContext, call.settings, ranges[0]);
    RangeReader reader =
        byKey.computeIfAbsent(
            source.key(), key -> new RangeReader(readers, source, () -> byKey.remove(key)));
    call.reader = reader;
    endAllAtShutdown();
    return reader.read(ranges);
  }

  /** Returns the Kafka settings to read with. */
  public @Nullable Object fetchingWith(@Nullable Object settings) {
    Call call = CALLS.get();
    CALLS.remove();
    return call == null || call.reader == null || settings == null
        ? settings
        : call.reader.raised(settings);
  }

  /** A hook in {@code SparkContext.stop} would load the agent into Spark jobs without Kafka. */
  private void endAllAtShutdown() {
    if (awaitsShutdown.getAndSet(true)) {
      return;
    }
    Thread hook = new Thread(this::endAll, "rollcall-end");
    hook.setContextClassLoader(RangeJobs.class.getClassLoader());
    Runtime.getRuntime().addShutdownHook(hook);
  }

  private void endAll() {
    Timer atEnd = new Timer();
    byKey.values().forEach(reader -> reader.end(atEnd));
  }

  private static final class Call {
    final Object sparkContext;
    @Nullable Object settings;
    @Nullable RangeReader reader;

    Call(Object sparkContext) {
      this.sparkContext = sparkContext;
    }
  }
}
