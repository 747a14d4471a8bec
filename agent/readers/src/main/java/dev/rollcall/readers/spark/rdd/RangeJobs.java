package dev.rollcall.readers.spark.rdd;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import dev.rollcall.support.worker.Worker;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds the reader that a call to {@code KafkaUtils.createRDD} belongs to. */
public final class RangeJobs implements Hooks.RddHooks {

  private final Readers readers;
  private final Map<Object, RangeReader> byKey = new ConcurrentHashMap<>();
  private final AtomicBoolean awaitsShutdown = new AtomicBoolean();

  public RangeJobs(Readers readers) {
    this.readers = readers;
  }

  @Override
  public @Nullable Object reading(
      @Nullable Object context, @Nullable Object settings, @Nullable Object ranges) {
    RangeSource source = sourceOf(context, settings, ranges);
    if (source == null || ranges == null) {
      return ranges;
    }
    RangeReader reader =
        byKey.computeIfAbsent(
            source.key(), key -> new RangeReader(readers, source, () -> byKey.remove(key)));
    endAllAtShutdown();
    return reader.read((Object[]) ranges);
  }

  @Override
  public @Nullable Object fetchingWith(
      @Nullable Object context, @Nullable Object settings, @Nullable Object ranges) {
    RangeSource source = sourceOf(context, settings, ranges);
    RangeReader reader = source == null ? null : byKey.get(source.key());
    return reader == null || settings == null ? settings : reader.raised(settings);
  }

  private @Nullable RangeSource sourceOf(
      @Nullable Object context, @Nullable Object settings, @Nullable Object ranges) {
    if (context == null
        || settings == null
        || ranges == null
        || readers.settings().mode() == Mode.OFF) {
      return null;
    }
    Object[] all = (Object[]) ranges;
    return all.length == 0 ? null : new RangeSource(context, settings, all[0]);
  }

  /** A hook in {@code SparkContext.stop} would load the agent into Spark jobs without Kafka. */
  private void endAllAtShutdown() {
    if (awaitsShutdown.getAndSet(true)) {
      return;
    }
    Thread hook = Worker.daemons("rollcall-end").newThread(this::endAll);
    hook.setContextClassLoader(RangeJobs.class.getClassLoader());
    Runtime.getRuntime().addShutdownHook(hook);
  }

  private void endAll() {
    Timer atEnd = new Timer();
    byKey.values().forEach(reader -> reader.end(atEnd));
  }
}
