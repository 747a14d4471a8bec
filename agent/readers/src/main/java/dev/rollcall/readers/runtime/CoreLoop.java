package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Core;
import dev.rollcall.core.Event;
import dev.rollcall.core.Output;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.BeganReading;
import dev.rollcall.core.ReaderEvent.Closed;
import dev.rollcall.core.ReaderEvent.Joined;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.Request;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.support.worker.Memory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Owns the core, and carries out its requests. Events come from any thread; all else runs on the
 * core's.
 *
 * <p>An error on any of the threads, most often of a full heap, may have lost a request, an answer
 * or a timer. Nobody asks which: {@link #startAfresh} gives them all up.
 */
final class CoreLoop implements Request.Handler {
  /** A job that opens one consumer after another keeps its connection. */
  private static final long LINGER_MILLIS = 2_000;

  /** Readers that are never checked again must still be noticed when the job drops them. */
  private static final long SWEEP_MILLIS = 30_000;

  /** After a fault of the agent's own, which may well come again. */
  private static final long RESTART_MILLIS = 5_000;

  final LedgerWorker ledger;
  private final Threads threads;
  private final Supplier<Settings> settings;
  private final FindingSinks sinks;
  private final JvmFindings jvm;
  private final Core core;
  private final Map<ReaderSpec, PublishedStatus> readers = new LinkedHashMap<>();
  private final Map<Object, ClusterWorker> connections = new HashMap<>();
  private final AtomicInteger voidingEvents = new AtomicInteger();
  private Runnable cancelWake = () -> {};
  private long wakeAt = Long.MAX_VALUE;
  private boolean restartIsDue;
  private int restarts;

  /** A step has broken off, so its plans are void until the restart. */
  private volatile boolean brokeOff;

  CoreLoop(
      Threads threads,
      Supplier<Settings> settings,
      FindingSinks sinks,
      JvmFindings jvm,
      BiFunction<String, Long, Ledger> ledgers) {
    this.threads = threads;
    this.settings = settings;
    this.sinks = sinks;
    this.jvm = jvm;
    this.core = new Core(settings.get(), threads::chance);
    this.ledger = new LedgerWorker(threads, settings, ledgers, this::answer);
    threads.onFailure(failure -> post(true, () -> startAfresh(failure)));
  }

  /** Whether the published plans reflect all that the job's threads have told. */
  boolean isUpToDate() {
    return voidingEvents.get() == 0 && !brokeOff;
  }

  void open(PublishedStatus reader, Fetcher fetcher, Function<Settings, Cluster> connect) {
    ClusterWorker worker = newWorker(connect);
    post(
        true,
        () -> {
          readers.put(reader.spec, reader);
          connections.putIfAbsent(reader.spec.connection, worker);
          step(Event.of(reader.spec, new Joined(fetcher)));
        });
  }

  void warmUp(Object connection, Function<Settings, Cluster> connect, Set<String> topics) {
    ClusterWorker worker = newWorker(connect);
    threads.onCore(
        0,
        () -> {
          if (connections.putIfAbsent(connection, worker) == null) {
            worker.warmUp(topics);
            threads.onCore(LINGER_MILLIS, () -> disconnectIfUnused(connection));
          }
        });
  }

  void begin(PublishedStatus reader, Origin origin) {
    post(
        true,
        () -> {
          if (readers.containsKey(reader.spec)) {
            reader.begin(origin);
            step(Event.of(reader.spec, new BeganReading()));
          }
        });
  }

  void tell(List<Event> events, boolean voidsPlans) {
    post(voidsPlans, () -> step(events));
  }

  void close(PublishedStatus reader) {
    post(
        true,
        () -> {
          step(Event.of(reader.spec, new Closed()));
          ledger.closed(reader.spec);
          if (readers.remove(reader.spec) != null) {
            reader.ifBegun(sinks::closed);
            // The timer must not keep the whole reader.
            Object connection = reader.spec.connection;
            threads.onCore(LINGER_MILLIS, () -> disconnectIfUnused(connection));
          }
        });
  }

  /** Has every reader's state recorded as it is now. */
  void jvmEnding() {
    post(
        true,
        () -> {
          List<Event> events = new ArrayList<>();
          for (PublishedStatus reader : readers.values()) {
            reader.atExit.run();
            events.add(new Event.Told(reader.spec, new ReaderEvent.JvmEnding()));
          }
          // After what the readers have just told.
          tell(events, true);
        });
  }

  void settingsChanged(@Nullable FindingSink newcomer) {
    post(
        true,
        () -> {
          if (newcomer != null) {
            sinks.add(newcomer);
            readers.values().forEach(reader -> reader.ifBegun(newcomer::opened));
          }
          connections.values().forEach(ClusterWorker::disconnect);
          step(Collections.singletonList(new Event.SettingsChanged(settings.get())));
        });
  }

  @Override
  public void lookUp(LookupRequest request) {
    connection(request.connection).lookUp(request, clusterAnswers());
  }

  @Override
  public void refreshLogStarts(Request.RefreshLogStarts request) {
    connection(request.connection()).refreshLogStarts(request, clusterAnswers());
  }

  @Override
  public void findLargeRecords(Request.FindLargeRecords request) {
    connection(request.reader().connection).findLargeRecords(request, clusterAnswers());
  }

  @Override
  public void sampleLogs(Request.SampleLogs request) {
    connection(request.reader().connection).sampleLogs(request, clusterAnswers());
  }

  @Override
  public void findByTime(Request.FindByTime request) {
    connection(request.reader().connection).findByTime(request, clusterAnswers());
  }

  @Override
  public void loadEntry(Request.LoadEntry request) {
    ledger.load(request);
  }

  @Override
  public void saveEntry(Request.SaveEntry request) {
    ledger.save(request);
  }

  @Override
  public void releaseEntry(Request.ReleaseEntry request) {
    ledger.release(request);
  }

  private void answer(Event event) {
    tell(Collections.singletonList(event), false);
  }

  /** An answer that a restart has overtaken is dropped: its connection may have been broken. */
  private Consumer<Event> clusterAnswers() {
    int restartsBefore = restarts;
    return event ->
        post(
            false,
            () -> {
              if (restarts == restartsBefore) {
                step(Collections.singletonList(event));
              }
            });
  }

  private void post(boolean voidsPlans, Runnable work) {
    int count = voidsPlans ? 1 : 0;
    voidingEvents.addAndGet(count);
    try {
      threads.onCore(0, () -> run(work, count));
    } catch (RuntimeException | Error notPosted) {
      voidingEvents.addAndGet(-count);
      throw notPosted;
    }
  }

  private void run(Runnable work, int voidingCount) {
    try {
      guarded(work);
      scheduleWake();
    } catch (RuntimeException | Error forOnFailure) {
      brokeOff = true;
      throw forOnFailure;
    } finally {
      voidingEvents.addAndGet(-voidingCount);
      threads.signal();
    }
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error outsideAnyOneReader) {
      rethrowIfOutOfMemory(outsideAnyOneReader);
      readers.values().forEach(PublishedStatus::withdrawPlan);
      jvm.failedIn("its checks", outsideAnyOneReader);
      if (!restartIsDue && !readers.isEmpty()) {
        threads.onCore(RESTART_MILLIS, () -> post(true, () -> startAfresh(outsideAnyOneReader)));
        restartIsDue = true;
      }
    }
  }

  private void step(List<Event> events) {
    Output output = core.step(threads.now(), events);
    output.requests.forEach(request -> request.sendTo(this));
    output.statuses.forEach(
        (spec, status) -> Objects.requireNonNull(readers.get(spec)).publish(status));
    output.failures.forEach(
        (spec, failure) -> {
          rethrowIfOutOfMemory(failure);
          // Its plan may rest on what the failed step would have changed.
          Objects.requireNonNull(readers.get(spec)).withdrawPlan();
          jvm.failedIn("its checks", failure);
        });
  }

  /** The thread then waits for memory, where going on would only break the next step too. */
  private static void rethrowIfOutOfMemory(Throwable failure) {
    if (Memory.ranOut(failure) && failure instanceof Error) {
      throw (Error) failure;
    }
  }

  /** The core forgets what it has asked, and asks again through new connections. */
  private void startAfresh(Throwable failure) {
    restarts++;
    restartIsDue = false;
    wakeAt = Long.MAX_VALUE;
    readers.values().forEach(PublishedStatus::withdrawPlan);
    brokeOff = false;
    jvm.failedIn("its checks", failure);
    connections.values().forEach(ClusterWorker::disconnect);
    ledger.forgetSaves();
    step(Collections.singletonList(new Event.RequestsLost()));
  }

  private void scheduleWake() {
    long due =
        readers.isEmpty() ? Long.MAX_VALUE : Math.min(core.wakeAt(), threads.now() + SWEEP_MILLIS);
    if (due < wakeAt || readers.isEmpty()) {
      cancelWake.run();
      cancelWake = readers.isEmpty() ? () -> {} : threads.onCore(due - threads.now(), this::wake);
      wakeAt = due;
    }
  }

  private void wake() {
    wakeAt = Long.MAX_VALUE;
    readers.values().stream().filter(reader -> reader.gone.getAsBoolean()).forEach(this::close);
    answer(new Event.TimePassed());
  }

  private void disconnectIfUnused(Object connection) {
    if (readers.keySet().stream().noneMatch(spec -> spec.connection.equals(connection))) {
      Optional.ofNullable(connections.remove(connection)).ifPresent(ClusterWorker::disconnect);
    }
  }

  private ClusterWorker newWorker(Function<Settings, Cluster> connect) {
    return new ClusterWorker(threads.worker("cluster"), settings, connect);
  }

  private ClusterWorker connection(Object key) {
    return Objects.requireNonNull(connections.get(key));
  }
}
