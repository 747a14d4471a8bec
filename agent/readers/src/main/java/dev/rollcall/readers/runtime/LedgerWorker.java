package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Event;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.ReaderEvent.LedgerWritten;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.ledger.Ledger;
import dev.rollcall.store.ledger.LedgerKey;
import dev.rollcall.store.ledger.OtherJobsCache;
import dev.rollcall.store.ledger.UnusableEntryException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This JVM's use of the ledger: one thread, and one connection per place. */
final class LedgerWorker {
  private static final long MIN_TIMEOUT_MILLIS = 2_000;

  private final Threads threads;
  private final Supplier<Settings> settings;
  private final Consumer<Event> answers;
  private final BiFunction<String, Long, Ledger> open;
  private final Executor worker;
  private final OtherJobsCache otherJobs = new OtherJobsCache();
  private final AtomicInteger unfinished = new AtomicInteger();

  /** By reader and topic. The core's thread alone uses it. */
  private final Map<List<Object>, Use> uses = new HashMap<>();

  /** The worker alone uses these two. */
  private final Map<String, Ledger> ledgers = new HashMap<>();

  private final Set<Use> active = new HashSet<>();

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
    ReaderSpec spec = request.reader();
    LedgerKey key = new LedgerKey(spec.cluster, request.job(), request.topic());
    Use use =
        uses.computeIfAbsent(
            Arrays.asList(spec, key.topic()), any -> new Use(request.place(), key));
    worker.execute(
        () -> {
          LedgerResponse answer = new LedgerResponse();
          try {
            active.add(use);
            read(use, answer);
          } catch (IOException | RuntimeException | LinkageError silence) {
            answer.failure = clause(silence);
          }
          answers.accept(new Event.Told(spec, new LedgerLoaded(key.topic(), answer)));
        });
  }

  /** Saves that pile up become one. */
  void save(Request.SaveEntry request) {
    Use use = Objects.requireNonNull(uses.get(Arrays.asList(request.reader(), request.topic())));
    use.cancelRewrite.run();
    use.cancelRewrite =
        threads.onCore(
            Ledger.REWRITE_MILLIS,
            () -> {
              if (settings.get().repairs()) {
                save(request);
              }
            });
    if (use.unwritten.getAndSet(request.entry()) == null) {
      awaited(
          () -> {
            String failure = write(use);
            answers.accept(
                new Event.Told(request.reader(), new LedgerWritten(request.topic(), failure)));
          });
    }
  }

  void release(Request.ReleaseEntry request) {
    Use use = Objects.requireNonNull(uses.remove(Arrays.asList(request.reader(), request.topic())));
    use.cancelRewrite.run();
    worker.execute(
        () -> {
          active.remove(use);
          if (active.stream().noneMatch(other -> other.place.equals(use.place))) {
            Optional.ofNullable(ledgers.remove(use.place)).ifPresent(Ledger::close);
          }
        });
  }

  private void read(Use use, LedgerResponse answer) throws IOException {
    Ledger ledger = ledgerOf(use);
    answer.place = ledger.placeOf(use.key);
    try {
      // Once written, the entry is this run's own.
      answer.entry = use.written ? null : ledger.read(use.key);
    } catch (UnusableEntryException unusable) {
      answer.unusable = String.valueOf(unusable.getMessage());
      answer.newer = unusable.isNewer();
    }
    answer.otherJobs =
        otherJobs.of(ledger, use.place, use.key, threads.now(), settings.get().discoveryMillis());
  }

  private @Nullable String write(Use use) {
    use.written = true;
    try {
      ledgerOf(use).write(use.key, Objects.requireNonNull(use.unwritten.getAndSet(null)));
      ledgerOf(use).pruneInBackground();
      return null;
    } catch (IOException | RuntimeException | LinkageError failure) {
      return clause(failure);
    }
  }

  private Ledger ledgerOf(Use use) {
    long timeout = Math.max(MIN_TIMEOUT_MILLIS, settings.get().timeoutMillis());
    return ledgers.computeIfAbsent(use.place, place -> open.apply(place, timeout));
  }

  private void awaited(Runnable task) {
    unfinished.incrementAndGet();
    worker.execute(
        () -> {
          try {
            task.run();
          } finally {
            unfinished.decrementAndGet();
            threads.signal();
          }
        });
  }

  private static String clause(Throwable failure) {
    return failure instanceof IOException
        ? String.valueOf(failure.getMessage())
        : Words.cause(failure);
  }

  /** One reader's use of one entry. */
  private static final class Use {
    final String place;
    final LedgerKey key;
    final AtomicReference<@Nullable LedgerEntry> unwritten = new AtomicReference<>();
    Runnable cancelRewrite = () -> {};
    boolean written;

    Use(String place, LedgerKey key) {
      this.place = place;
      this.key = key;
    }
  }
}
