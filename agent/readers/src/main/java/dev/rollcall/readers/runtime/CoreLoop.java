package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Core;
import dev.rollcall.core.Effects;
import dev.rollcall.core.LookupRequest;
import dev.rollcall.core.ReaderSpec;
import dev.rollcall.core.ReaderState;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.TimeSearch;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Owns the core. Events come from any thread; all else here runs on the core's own. */
final class CoreLoop implements Effects {
  /** A job that opens one consumer after another keeps its connection. */
  private static final long LINGER_MILLIS = 2_000;

  /** Readers that are never checked again must still be noticed when the job drops them. */
  private static final long SWEEP_MILLIS = 30_000;

  final LedgerWorker ledger;

  private final Readers readers;
  private final Core core;
  private final Map<ReaderSpec, ReaderHandle> handles = new LinkedHashMap<>();
  private final Map<Object, Lookups> connections = new HashMap<>();
  private final Map<ReaderSpec, ReaderStatus> unpublished = new LinkedHashMap<>();
  private final AtomicInteger voidingEvents = new AtomicInteger();
  private Runnable cancelWake = () -> {};
  private long wakeAt = Long.MAX_VALUE;

  CoreLoop(Readers readers, BiFunction<String, Long, Ledger> ledgers) {
    this.readers = readers;
    this.core = new Core(readers.settings(), this);
    this.ledger = new LedgerWorker(readers, ledgers);
  }

  Settings settings() {
    return readers.settings();
  }

  /** Whether the published plans reflect all that the job's threads have told. */
  boolean isUpToDate() {
    return voidingEvents.get() == 0;
  }

  void open(ReaderHandle handle, Fetcher fetcher, Lookups lookups) {
    post(
        true,
        (state, now) -> {
          handles.put(handle.spec, handle);
          connections.putIfAbsent(handle.spec.connection, lookups);
          state.join(handle.spec, fetcher, now);
        });
  }

  void warmUp(Object connection, Lookups lookups, Set<String> topics) {
    readers.threads.onCore(
        0,
        () -> {
          if (connections.putIfAbsent(connection, lookups) == null) {
            lookups.warmUp(topics);
            readers.threads.onCore(LINGER_MILLIS, () -> disconnectIfUnused(connection));
          }
        });
  }

  void tell(ReaderSpec spec, Consumer<ReaderState> event, boolean voidsPlans) {
    post(voidsPlans, (state, now) -> state.tell(spec, event, now));
  }

  void close(ReaderHandle handle) {
    post(
        true,
        (state, now) -> {
          state.tell(handle.spec, ReaderState::closed, now);
          publishAll();
          if (handles.remove(handle.spec) != null) {
            handle.ifBegun(readers.sink::closed);
            readers.threads.onCore(LINGER_MILLIS, () -> disconnectIfUnused(handle.spec.connection));
          }
        });
  }

  void settingsChanged(@Nullable FindingSink newcomer) {
    post(
        true,
        (state, now) -> {
          if (newcomer != null) {
            readers.sink.add(newcomer);
            handles.values().forEach(handle -> handle.ifBegun(newcomer::opened));
          }
          connections.values().forEach(Lookups::disconnect);
          state.settingsChanged(settings(), now);
        });
  }

  void post(boolean voidsPlans, ObjLongConsumer<Core> event) {
    int count = voidsPlans ? 1 : 0;
    voidingEvents.addAndGet(count);
    readers.threads.onCore(
        0,
        () -> {
          step(event);
          voidingEvents.addAndGet(-count);
          readers.threads.signal();
        });
  }

  @Override
  public void askCluster(LookupRequest request) {
    connection(request.connection).check(request);
  }

  @Override
  public void askBounds(Object connection, Set<Partition> partitions) {
    connection(connection).refreshLogStarts(connection, partitions);
  }

  @Override
  public void findLargeRecords(
      ReaderSpec reader, Map<Partition, Long> from, long fetchSize, boolean scans) {
    connection(reader.connection).findLargeRecords(reader, from, fetchSize, scans);
  }

  @Override
  public void sampleLogs(ReaderSpec reader, String topic, Map<Partition, Long> from) {
    connection(reader.connection).sample(reader, topic, from);
  }

  @Override
  public void findByTime(ReaderSpec reader, TimeSearch search) {
    connection(reader.connection).findByTime(reader, search);
  }

  @Override
  public void loadEntry(ReaderSpec reader, String place, String job, String topic) {
    ledger.load(reader, place, new LedgerKey(reader.cluster, job, topic));
  }

  @Override
  public void saveEntry(ReaderSpec reader, String topic, LedgerEntry entry) {
    ledger.save(reader, topic, entry);
  }

  @Override
  public void releaseEntry(ReaderSpec reader, String topic) {
    ledger.release(reader, topic);
  }

  @Override
  public double chance() {
    return readers.threads.chance();
  }

  @Override
  public void publish(ReaderSpec reader, ReaderStatus status) {
    unpublished.put(reader, status);
  }

  private void step(ObjLongConsumer<Core> event) {
    try {
      event.accept(core, readers.now());
      publishAll();
    } catch (RuntimeException | Error failure) {
      // The plans that were published may rest on what this event would have changed.
      handles.values().forEach(ReaderHandle::withdrawPlan);
      unpublished.clear();
      readers.failedIn("its checks", failure);
    }
    long due =
        handles.isEmpty() ? Long.MAX_VALUE : Math.min(core.wakeAt(), readers.now() + SWEEP_MILLIS);
    if (due < wakeAt || handles.isEmpty()) {
      cancelWake.run();
      wakeAt = due;
      cancelWake =
          handles.isEmpty() ? () -> {} : readers.threads.onCore(due - readers.now(), this::wake);
    }
  }

  private void wake() {
    wakeAt = Long.MAX_VALUE;
    handles.values().stream().filter(handle -> handle.gone.getAsBoolean()).forEach(this::close);
    post(false, Core::wake);
  }

  private void publishAll() {
    unpublished.forEach(
        (spec, status) -> Objects.requireNonNull(handles.get(spec)).publish(status));
    unpublished.clear();
  }

  private void disconnectIfUnused(Object connection) {
    if (handles.keySet().stream().noneMatch(spec -> spec.connection.equals(connection))) {
      Optional.ofNullable(connections.remove(connection)).ifPresent(Lookups::disconnect);
    }
  }

  private Lookups connection(Object key) {
    return Objects.requireNonNull(connections.get(key));
  }
}
