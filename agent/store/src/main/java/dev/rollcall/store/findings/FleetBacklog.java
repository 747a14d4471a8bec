package dev.rollcall.store.findings;

import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Origin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What this JVM has still to write to its store, and when it may. It has no lock and no clock. */
final class FleetBacklog {
  static final long NEVER = Long.MAX_VALUE;
  static final int MAX_JOBS = 100;
  static final int MAX_ENDED = 1_000;
  static final int BURST = 10;
  static final long SPACING_MILLIS = 10_000;
  static final long NEWS_MILLIS = 1_000;
  static final long PROGRESS_MILLIS = 60_000;

  /** Keeps the key of a job that is never checked again from being pruned. */
  private static final long SIGN_OF_LIFE_MILLIS = TimeUnit.HOURS.toMillis(12);

  private static final String JOBS_DROPPED =
      "A JVM of this job used more than "
          + MAX_JOBS
          + " job names. All that it found under further ones was dropped; set rollcall.job.";
  private static final String STREAMS_DROPPED =
      "Streams ended faster than they could be written to the store. Some were dropped, with their"
          + " accounts.";

  /** Never shrinks: a JVM that makes up a group for each consumer would leave a key for each. */
  private final Map<String, Job> jobs = new LinkedHashMap<>();

  private final Set<LiveStream> ended = new LinkedHashSet<>();

  /** When the writes so far would be through, had each taken its spacing. */
  private long paidUntil;

  private static final class Job {
    final Map<Origin, LiveStream> streams = new LinkedHashMap<>();
    final Traces traces = new Traces();
    boolean changed;
    long writtenAt = Long.MIN_VALUE;
    long dueAt = NEVER;
  }

  /** Copies of one job's streams. */
  @RequiredArgsConstructor
  static final class Write {
    final String job;
    final List<LiveStream> streams;
    final Traces traces = new Traces();
  }

  /**
   * Returns false if the stream's job is one too many.
   *
   * @param change returns whether it is news, and not mere progress
   */
  boolean apply(Origin origin, Instant time, long now, Predicate<LiveStream> change) {
    if (jobs.size() >= MAX_JOBS && !jobs.containsKey(origin.job())) {
      trace(jobs.values().iterator().next(), JOBS_DROPPED, time, now);
      return false;
    }
    Job job = jobs.computeIfAbsent(origin.job(), name -> new Job());
    LiveStream stream = job.streams.computeIfAbsent(origin, first -> new LiveStream(origin, time));
    changed(job, now, change.test(stream) ? NEWS_MILLIS : PROGRESS_MILLIS);
    if (stream.hasEnded() && ended.add(stream) && ended.size() > MAX_ENDED) {
      LiveStream eldest = ended.iterator().next();
      LiveStream least =
          ended.stream().filter(each -> !each.hasTrouble()).findFirst().orElse(eldest);
      if (!least.saysNothing()) {
        trace(jobs.getOrDefault(least.origin.job(), job), STREAMS_DROPPED, time, now);
      }
      forget(least.origin);
    }
    return true;
  }

  private static void trace(Job job, String sentence, Instant time, long now) {
    changed(job, now, job.traces.add(sentence, time) ? NEWS_MILLIS : PROGRESS_MILLIS);
  }

  private static void changed(Job job, long now, long pause) {
    job.changed = true;
    job.dueAt = Math.min(job.dueAt, Math.max(now, job.writtenAt + pause));
  }

  long dueAt() {
    long due = jobs.values().stream().mapToLong(job -> job.dueAt).min().orElse(NEVER);
    return Math.max(due, paidUntil - (BURST - 1) * SPACING_MILLIS);
  }

  boolean hasChanges() {
    return jobs.values().stream().anyMatch(job -> job.changed);
  }

  /** Whether a stream runs, so that more writes will come. */
  boolean hasStreams() {
    return jobs.values().stream().anyMatch(FleetBacklog::hasStreams);
  }

  private static boolean hasStreams(Job job) {
    return job.streams.keySet().stream()
        .anyMatch(origin -> !origin.stream().equals(AttachMessage.JVM));
  }

  /** The write that is due, if any. A JVM's last words do not wait for their turn. */
  @Nullable Write take(long now, boolean lastWords) {
    if (lastWords ? !hasChanges() : now < dueAt()) {
      return null;
    }
    Map.Entry<String, Job> next =
        jobs.entrySet().stream()
            .filter(each -> !lastWords || each.getValue().changed)
            .min(Comparator.comparingLong(each -> each.getValue().dueAt))
            .get();
    Job job = next.getValue();
    job.changed = false;
    job.writtenAt = now;
    job.dueAt = NEVER;
    paidUntil = Math.max(paidUntil, now) + SPACING_MILLIS;
    List<LiveStream> copies = new ArrayList<>();
    job.streams.values().forEach(stream -> copies.add(stream.copy()));
    Write write = new Write(next.getKey(), copies);
    write.traces.addAll(job.traces);
    return write;
  }

  void finished(Write write, boolean written, long now) {
    Job job = jobs.computeIfAbsent(write.job, name -> new Job());
    if (written) {
      write.streams.stream().filter(LiveStream::hasEnded).forEach(stream -> forget(stream.origin));
      job.dueAt = Math.min(job.dueAt, hasStreams(job) ? now + SIGN_OF_LIFE_MILLIS : NEVER);
    } else {
      job.changed = true;
      job.dueAt = now + NEWS_MILLIS;
    }
  }

  private void forget(Origin origin) {
    Job job = jobs.get(origin.job());
    if (job != null) {
      ended.remove(job.streams.remove(origin));
    }
  }
}
