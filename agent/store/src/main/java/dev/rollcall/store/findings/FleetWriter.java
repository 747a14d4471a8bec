package dev.rollcall.store.findings;

import dev.rollcall.boot.StandardError;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.findings.FleetBacklog.Write;
import dev.rollcall.support.worker.Worker;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Writes the backlog on a thread of its own. Its lock is never held while the store is asked. */
@RequiredArgsConstructor
final class FleetWriter {
  private static final long TIMEOUT_MILLIS = 4_000;
  private static final long LINGER_MILLIS = 2_000;
  private static final long FOLD_MILLIS = TimeUnit.MINUTES.toMillis(30);
  private static final long PRUNE_MILLIS = TimeUnit.DAYS.toMillis(1);

  /** All that the JVM's end may be held up by, and only while the store seems to answer. */
  private static final long EXIT_MILLIS = 2_000;

  final String place;
  private final long originNanos = System.nanoTime();
  private final FleetBacklog backlog = new FleetBacklog();
  private final Set<String> complaints = new HashSet<>();
  private boolean hasThread;
  private boolean writing;
  private boolean retired;
  private boolean lastWords;
  private long exitMillisLeft = EXIT_MILLIS;

  /** The writing thread alone uses these. */
  private long pruneAt;

  private final Map<String, Long> foldAt = new HashMap<>();

  synchronized void apply(Origin origin, Predicate<LiveStream> change, Instant time) {
    if (!backlog.apply(origin, time, now(), change)) {
      complain(
          "names",
          "this JVM has used more than "
              + FleetBacklog.MAX_JOBS
              + " job names, and further ones are left out; set rollcall.job");
    } else if (hasThread) {
      notifyAll();
    } else {
      Worker.daemons("rollcall-fleet").newThread(this::run).start();
      hasThread = true;
    }
  }

  /** Writes what is left at once, and waits until that is done or has failed. */
  synchronized void flush() {
    lastWords = true;
    notifyAll();
    boolean interrupted = false;
    long until = now() + exitMillisLeft;
    while (lastWords && (writing || backlog.hasChanges()) && now() < until) {
      interrupted |= !pause(until);
    }
    exitMillisLeft = Math.min(exitMillisLeft, until - now());
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The user has named another place. */
  synchronized void retire() {
    retired = true;
    notifyAll();
  }

  private void run() {
    try (FleetStore store = new FleetStore(place, TIMEOUT_MILLIS)) {
      for (Write write = next(); write != null; write = next()) {
        String failure = send(store, write);
        if (finished(write, failure) && now() >= pruneAt) {
          prune(store);
        }
      }
    }
  }

  /** Returns null once no stream runs and nothing is left, and the thread then ends. */
  private synchronized @Nullable Write next() {
    long busyAt = now();
    while (!retired) {
      Write write = backlog.take(now(), lastWords);
      if (write != null) {
        writing = true;
        return write;
      }
      if (backlog.hasStreams() || backlog.hasChanges()) {
        pause(backlog.dueAt());
        busyAt = now();
      } else if (now() < busyAt + LINGER_MILLIS) {
        pause(busyAt + LINGER_MILLIS);
      } else {
        break;
      }
    }
    hasThread = false;
    return null;
  }

  private @Nullable String send(FleetStore store, Write write) {
    try {
      List<String> lines = write.traces.lines(write.job);
      for (LiveStream stream : write.streams) {
        lines.addAll(stream.lines());
      }
      store.write(write.job, lines, Instant.now());
      fold(store, write.job);
      return null;
    } catch (IOException worded) {
      return String.valueOf(worded.getMessage());
    } catch (RuntimeException | Error failure) {
      // Left alone, it would reach the job's handler of uncaught exceptions, which may exit.
      return Words.cause(failure);
    }
  }

  /** Returns whether there is time for housekeeping. */
  private synchronized boolean finished(Write write, @Nullable String failure) {
    backlog.finished(write, failure == null, now());
    writing = false;
    if (failure != null) {
      lastWords = false;
      complain("write", failure);
    }
    notifyAll();
    return failure == null && !lastWords;
  }

  /** It is part of the first write, so that a job whose runs are all short folds too. */
  private void fold(FleetStore store, String job) {
    if (now() >= foldAt.getOrDefault(job, 0L)) {
      foldAt.put(job, now() + FOLD_MILLIS);
      try {
        store.fold(job);
      } catch (IOException later) {
        // Readers merge the keys that stay.
      }
    }
  }

  private void prune(FleetStore store) {
    pruneAt = now() + PRUNE_MILLIS;
    try {
      store.prune(Instant.now().minus(NodeBounds.LONG_DEAD));
    } catch (IOException | RuntimeException tomorrow) {
      // A dead job that stays harms nobody.
    }
  }

  private void complain(String kind, String why) {
    if (complaints.add(kind)) {
      String problem = "Findings cannot be written to " + place + " (" + why + ").";
      StandardError.warn(Words.oneLine(problem + " They still go to the log."));
    }
  }

  /** Returns false if it was interrupted. */
  @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
  private synchronized boolean pause(long until) {
    try {
      wait(Math.max(1, until - now()));
      return true;
    } catch (InterruptedException interruption) {
      return false;
    }
  }

  private long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - originNanos);
  }
}
