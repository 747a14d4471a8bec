package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Event;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.ReaderEvent.LedgerWritten;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.Detours;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import dev.rollcall.store.ledger.OtherJobsCache;
import dev.rollcall.store.ledger.SharedEntry;
import dev.rollcall.store.ledger.UnusableEntryException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** This JVM's use of the ledger: one thread, one connection per place, and one record per entry. */
final class LedgerWorker {
  private static final long MIN_TIMEOUT_MILLIS = 2_000;

  /** A job that opens one consumer after another keeps its record and its connection. */
  private static final long LINGER_MILLIS = 5_000;

  private final Threads threads;
  private final Supplier<Settings> settings;
  private final Consumer<Event> answers;
  private final BiFunction<String, Long, Ledger> open;
  private final Executor worker;
  private final OtherJobsCache otherJobs = new OtherJobsCache();
  private final AtomicInteger unfinished = new AtomicInteger();

  // The core's thread alone uses these three.
  private final Map<List<Object>, Use> usesByReaderAndTopic = new HashMap<>();
  private final Map<List<Object>, Shared> recordsByPlaceAndKey = new HashMap<>();

  /** A reader whose topic was excluded for a while goes on from what it had saved. */
  private final Map<ReaderSpec, Map<String, LedgerEntry>> lastSaves = new WeakHashMap<>();

  /** The worker alone uses it. */
  private final Map<String, Ledger> ledgers = new HashMap<>();

  LedgerWorker(
      Threads threads,
      Supplier<Settings> settings,
      BiFunction<String, Long, Ledger> open,
      Consumer<Event> answers) {
    this.threads = threads;
    this.settings = settings;
    this.open = open;
    this.answers = answers;
    this.worker = threads.worker("ledger");
  }

  /** Whether every save is written. */
  boolean isIdle() {
    return unfinished.get() == 0;
  }

  void load(Request.LoadEntry request) {
    Use use =
        usesByReaderAndTopic.computeIfAbsent(
            Arrays.asList(request.reader(), request.topic()), any -> join(request));
    long askedAt = threads.now();
    worker.execute(() -> answer(use, askedAt));
  }

  private Use join(Request.LoadEntry request) {
    ReaderSpec spec = request.reader();
    LedgerKey key = new LedgerKey(spec.cluster, request.job(), request.topic());
    Shared shared =
        recordsByPlaceAndKey.computeIfAbsent(
            Arrays.asList(request.place(), key),
            any -> new Shared(request.place(), key, new SharedEntry(key)));
    shared.users++;
    shared.cancelDrop.run();
    Use use = new Use(spec, shared);
    use.base = lastSaves.getOrDefault(spec, Collections.emptyMap()).get(key.topic());
    use.hasBase = use.base != null;
    return use;
  }

  /** Saves that pile up become one write, whichever readers they come from. */
  void save(Request.SaveEntry request) {
    Use use =
        Objects.requireNonNull(
            usesByReaderAndTopic.get(Arrays.asList(request.reader(), request.topic())));
    LedgerEntry entry = request.entry();
    lastSaves.computeIfAbsent(use.reader, any -> new HashMap<>()).put(request.topic(), entry);
    scheduleRewrite(use.shared);
    if (use.unfolded.getAndUpdate(first -> SharedEntry.both(first, entry)) == null) {
      awaited(() -> fold(use));
    }
  }

  private void scheduleRewrite(Shared shared) {
    shared.cancelRewrite.run();
    shared.cancelRewrite =
        threads.onCore(
            Ledger.REWRITE_MILLIS,
            () -> {
              scheduleRewrite(shared);
              if (settings.get().repairs()) {
                awaited(() -> write(shared));
              }
            });
  }

  /** An error may have lost the task that a save waits for. The core saves everything again. */
  void forgetSaves() {
    for (Use use : usesByReaderAndTopic.values()) {
      use.unfolded.set(null);
      worker.execute(use.shared.savers::clear);
    }
  }

  void release(Request.ReleaseEntry request) {
    Use use = usesByReaderAndTopic.remove(Arrays.asList(request.reader(), request.topic()));
    Shared shared = Objects.requireNonNull(use).shared;
    if (--shared.users == 0) {
      shared.cancelRewrite.run();
      shared.cancelDrop = threads.onCore(LINGER_MILLIS, () -> drop(shared));
    }
  }

  /** The weak map alone would keep a closed reader's entries until after a full collection. */
  void closed(ReaderSpec reader) {
    lastSaves.remove(reader);
  }

  private void drop(Shared shared) {
    if (!isIdle()) {
      // Its last save may be among those that wait.
      shared.cancelDrop = threads.onCore(LINGER_MILLIS, () -> drop(shared));
      return;
    }
    recordsByPlaceAndKey.remove(Arrays.asList(shared.place, shared.key));
    boolean wasLast =
        recordsByPlaceAndKey.values().stream().noneMatch(other -> other.place.equals(shared.place));
    worker.execute(
        () -> {
          if (wasLast) {
            Optional.ofNullable(ledgers.remove(shared.place)).ifPresent(Ledger::close);
          } else {
            ledgerOf(shared).forget(shared.key);
          }
        });
  }

  private void answer(Use use, long askedAt) {
    Shared shared = use.shared;
    LedgerResponse answer = new LedgerResponse();
    try {
      if (askedAt < shared.failedAt) {
        // It has waited for that try, so the readers behind it need not each wait as long again.
        answer.failure = shared.failure;
      } else if (!read(use, answer)) {
        // Behind the writes that have come in meanwhile.
        worker.execute(() -> goOnListing(use, askedAt));
        return;
      }
    } catch (IOException | RuntimeException | LinkageError silence) {
      answer.failure = clause(silence);
      shared.failure = answer.failure;
      shared.failedAt = threads.now();
    }
    answers.accept(new Event.Told(use.reader, new LedgerLoaded(shared.key.topic(), answer)));
  }

  private void goOnListing(Use use, long askedAt) {
    // Otherwise the reader has gone, and the connection with it.
    if (ledgers.containsKey(use.shared.place)) {
      answer(use, askedAt);
    }
  }

  /** Returns false if the answer has to wait for the rest of a listing. */
  private boolean read(Use use, LedgerResponse answer) throws IOException {
    Shared shared = use.shared;
    Ledger ledger = ledgerOf(shared);
    if (!shared.record.isLoaded()) {
      shared.record.load(ledger);
    }
    List<ListedEntry> others = othersOf(use, ledger);
    if (others == null) {
      return false;
    }
    // A store may know its full address only once it has been reached.
    answer.address = ledger.address();
    answer.place = ledger.placeOf(shared.key);
    answer.otherJobs = others;
    answer.entry = shared.record.entry();
    UnusableEntryException unusable = shared.record.unusable();
    if (unusable != null) {
      answer.unusable = String.valueOf(unusable.getMessage());
      answer.newer = unusable.isNewer();
    }
    // A reader may pass over a later answer, and must not then seem to have deleted what it lacks.
    use.base = use.hasBase ? use.base : answer.entry;
    use.hasBase = true;
    return true;
  }

  /** A reader that could be widened by default gets no answer until all jobs have been seen. */
  private @Nullable List<ListedEntry> othersOf(Use use, Ledger ledger) throws IOException {
    ReaderType type = use.reader.readerType;
    if (type.subscribes() || !type.isChangeable()) {
      return Collections.emptyList();
    }
    Settings now = settings.get();
    LedgerKey key = use.shared.key;
    boolean needed =
        type.resumesFromLedger() && !now.insistsOn(key.topic()) && now.shareOf(key.topic()) == null;
    List<ListedEntry> others = null;
    try {
      others = otherJobs.of(ledger, use.shared.place, key, threads.now(), now.discoveryMillis());
    } catch (IOException failure) {
      if (needed) {
        throw failure;
      }
    }
    return others == null && !needed ? Collections.emptyList() : others;
  }

  private void fold(Use use) {
    Shared shared = use.shared;
    LedgerEntry saved = use.unfolded.getAndSet(null);
    if (saved == null) {
      return;
    }
    shared.record.change(use.base, saved);
    use.base = saved;
    if (shared.savers.isEmpty()) {
      awaited(() -> write(shared));
    }
    shared.savers.add(use.reader);
  }

  private void write(Shared shared) {
    List<ReaderSpec> savers = new ArrayList<>(shared.savers);
    shared.savers.clear();
    String failure = null;
    try {
      shared.record.write(ledgerOf(shared));
      ledgerOf(shared).pruneInBackground();
    } catch (IOException | RuntimeException | LinkageError trouble) {
      failure = clause(trouble);
    }
    Map<Integer, Detours> detours =
        Objects.requireNonNull(shared.record.entry()).account().detours();
    for (ReaderSpec reader : savers) {
      if (failure == null && !detours.isEmpty()) {
        answers.accept(
            new Event.Told(reader, new ReaderEvent.DetoursWritten(shared.key.topic(), detours)));
      }
      answers.accept(new Event.Told(reader, new LedgerWritten(shared.key.topic(), failure)));
    }
  }

  private Ledger ledgerOf(Shared shared) {
    long timeout = Math.max(MIN_TIMEOUT_MILLIS, settings.get().timeoutMillis());
    return ledgers.computeIfAbsent(shared.place, place -> open.apply(place, timeout));
  }

  private void awaited(Runnable task) {
    Runnable counted =
        () -> {
          try {
            task.run();
          } finally {
            unfinished.decrementAndGet();
            threads.signal();
          }
        };
    unfinished.incrementAndGet();
    try {
      worker.execute(counted);
    } catch (RuntimeException | Error notQueued) {
      unfinished.decrementAndGet();
      throw notQueued;
    }
  }

  private static String clause(Throwable failure) {
    return failure instanceof IOException
        ? String.valueOf(failure.getMessage())
        : Words.cause(failure);
  }

  /** What the readers of one entry have in common. */
  @RequiredArgsConstructor
  private static final class Shared {
    final String place;
    final LedgerKey key;

    // The worker alone uses these.
    final SharedEntry record;
    final Set<ReaderSpec> savers = new LinkedHashSet<>();
    @Nullable String failure;
    long failedAt = Long.MIN_VALUE;

    // The core's thread alone uses these.
    int users;
    Runnable cancelRewrite = () -> {};
    Runnable cancelDrop = () -> {};
  }

  /** One reader's use of one entry. */
  @RequiredArgsConstructor
  private static final class Use {
    final ReaderSpec reader;
    final Shared shared;
    final AtomicReference<@Nullable LedgerEntry> unfolded = new AtomicReference<>();

    /** What it was given or has last saved. The worker alone changes it. */
    @Nullable LedgerEntry base;

    boolean hasBase;
  }
}
