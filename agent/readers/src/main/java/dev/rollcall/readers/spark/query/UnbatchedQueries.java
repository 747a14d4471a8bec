package dev.rollcall.readers.spark.query;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.reader.QueryFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import lombok.RequiredArgsConstructor;

/** Reports on the queries that have no micro-batches: continuous, real-time and batch ones. */
@RequiredArgsConstructor
public final class UnbatchedQueries implements Hooks.OffsetReaderHooks {
  private final Readers readers;
  private final AtomicBoolean sawBatchQuery = new AtomicBoolean();
  private final Map<Object, Optional<ReaderHandle>> byOffsetReader =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Every streaming query asks for the newest offsets. Only the stack tells which kind it is. */
  @Override
  public void askedForEnds(Object offsetReader) {
    if (isOn()
        && byOffsetReader.putIfAbsent(offsetReader, Optional.empty()) == null
        && Arrays.stream(new Throwable().getStackTrace())
            .anyMatch(frame -> frame.getClassName().contains(".kafka010.KafkaContinuous"))) {
      watch(offsetReader);
    }
  }

  /** A job may run batch queries without end, so only its first is told of. */
  @Override
  public void askedForRanges(Object offsetReader) {
    if (isOn() && !sawBatchQuery.getAndSet(true)) {
      QueryStrategy strategy = new QueryStrategy(offsetReader);
      byOffsetReader.put(offsetReader, Optional.of(unjudged(strategy, "batch", offsetReader)));
    }
  }

  @Override
  public void closed(Object offsetReader) {
    Optional<ReaderHandle> handle = byOffsetReader.remove(offsetReader);
    if (handle != null && handle.isPresent()) {
      handle.get().close();
      handle.get().flush(new Timer());
    }
  }

  void watch(Object offsetReader) {
    QueryStrategy strategy = new QueryStrategy(offsetReader);
    ReaderHandle handle =
        strategy.assigns()
            ? fixed(strategy, offsetReader)
            : unjudged(strategy, "continuous or real-time", offsetReader);
    byOffsetReader.put(offsetReader, Optional.of(handle));
    handle.await(new Timer());
    handle.enforce();
  }

  private ReaderHandle fixed(QueryStrategy strategy, Object offsetReader) {
    List<Partition> assigned = strategy.assigned();
    ReaderHandle handle = open(strategy, ReaderType.FIXED, offsetReader);
    handle.tell(new Assigned(assigned, Collections.emptyMap()), new Opened(Collections.emptyMap()));
    strategy.begin(readers, handle);
    return handle;
  }

  private ReaderHandle unjudged(QueryStrategy strategy, String kind, Object offsetReader) {
    Finding finding = QueryFindings.notChecked(kind, strategy.toString());
    ReaderHandle handle = open(strategy, ReaderType.UNJUDGED, offsetReader);
    handle.tell(new Hindered(finding));
    strategy.begin(readers, handle);
    return handle;
  }

  private ReaderHandle open(QueryStrategy strategy, ReaderType readerType, Object offsetReader) {
    WeakReference<Object> alive = new WeakReference<>(offsetReader);
    strategy.kafka.forbidRaise();
    return strategy.open(readers, readerType, UnaryOperator.identity(), () -> alive.get() == null);
  }

  private boolean isOn() {
    return readers.settings().mode() != Mode.OFF;
  }
}
