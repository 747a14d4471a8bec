package dev.rollcall.readers.runtime;

import dev.rollcall.core.LedgerResponse;
import dev.rollcall.core.ReaderSpec;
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
import org.jspecify.annotations.Nullable;

/** This JVM's use of the ledger: one thread, and one connection per place. */
final class LedgerWorker {
  private static final long MIN_TIMEOUT_MILLIS = 2_000;

  private final Readers readers;
  private final BiFunction<String, Long, Ledger> open;
  private final Executor worker;
  private final OtherJobsCache otherJobs = new OtherJobsCache();
  private final AtomicInteger unfinished = new AtomicInteger();

  /** By reader and topic. The core's thread alone uses it. */
  private final Map<List<Object>, Use> uses = new HashMap<>();

  /** The worker alone uses these two. */
  private final Map<String, Ledger> ledgers = new HashMap<>();

  private final Set<Use> active = new HashSet<>();

  LedgerWorker(Readers readers, BiFunction<String, Long, Ledger> open) {
    this.readers = readers;
    this.open = open;

    this.worker = readers.threads.worker("ledger");
  }

  /** Whether every save is written. */
  boolean isIdle() {
    return unfinished.get() == 0;
  }

  void load(ReaderSpec spec, String place, LedgerKey key) {
    Use use = uses.computeIfAbsent(Arrays.asList(spec, key.topic()), any -> new Use(place, key));
    worker.execute(
        () -> {
          LedgerResponse answer = new LedgerResponse();
          try {
            active.add(use);
            read(use, answer);
          } catch (IOException | RuntimeException | LinkageError silence) {
            answer.failure = clause(silence);
          }
          readers.loop.tell(spec, reader -> reader.ledgerAnswered(key.topic(), answer), false);
        });
  }

  /** Saves that pile up become one. */
  void save(ReaderSpec spec, String topic, LedgerEntry entry) {
    Use use = Objects.requireNonNull(uses.get(Arrays.asList(spec, topic)));
    use.cancelRewrite.run();
    use.cancelRewrite =
        readers.threads.onCore(
            Ledger.REWRITE_MILLIS,
            () -> {
              if (readers.settings().repairs()) {
                save(spec, topic, entry);
              }
            });
    if (use.unwritten.getAndSet(entry) == null) {
      awaited(
          () -> {
            String failure = write(use);
            readers.loop.tell(spec, reader -> reader.ledgerWritten(topic, failure), false);
          });
    }
  }

  void release(ReaderSpec spec, String topic) {
    Use use = Objects.requireNonNull(uses.remove(Arrays.asList(spec, topic)));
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
        otherJobs.of(
            ledger, use.place, use.key, readers.now(), readers.settings().discoveryMillis());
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
    long timer = Math.max(MIN_TIMEOUT_MILLIS, readers.settings().timeoutMillis());
    return ledgers.computeIfAbsent(use.place, place -> open.apply(place, timer));
  }

  private void awaited(Runnable task) {
    unfinished.incrementAndGet();
    worker.execute(
        () -> {
          try {
            task.run();
          } finally {
            unfinished.decrementAndGet();
            readers.threads.signal();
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
