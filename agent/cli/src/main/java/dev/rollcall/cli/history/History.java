package dev.rollcall.cli.history;

import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/**
 * Sorts events by job, run and stream, in bounded memory. Files may come in any order. After every
 * few thousand new streams, those that a later one has replaced are folded into their job's past.
 */
@RequiredArgsConstructor
public final class History {
  public static final int STREAMS_BETWEEN_FOLDS = 5_000;
  public static final int MAX_STREAMS = 20_000;

  private static final Comparator<StreamStatus> MAX_TELLING_FIRST =
      Comparator.comparing(StreamStatus::hasEnded)
          .thenComparing(Health::of)
          .thenComparing(stream -> stream.last, Comparator.reverseOrder());

  /** Gets each stream that is not among the current ones, before it is forgotten. */
  private final Consumer<StreamStatus> retired;

  private final Map<String, JobHistory> jobs = new TreeMap<>();
  @Getter private final Accounts accounts = new Accounts();
  private int newStreams;
  private long partitions;
  private long leftOut;

  public History() {
    this(stream -> {});
  }

  public void add(FindingsLine event) {
    if (event.state != null) {
      accounts.add(event.job, event.run, event.stream, event.time, event.state);
    }
    JobHistory job = jobs.computeIfAbsent(event.job, name -> new JobHistory(name, retired));
    long before = job.partitions();
    boolean isNew = job.add(event);
    partitions += job.partitions() - before;
    if (isNew && ++newStreams % STREAMS_BETWEEN_FOLDS == 0) {
      fold();
    }
  }

  /** Whether the streams have at most so many partitions together, if need be after a fold. */
  public boolean fitsIn(long mostPartitions) {
    // A killed run counts as over only from the second fold on.
    for (int folds = 0; folds < 2 && partitions > mostPartitions; folds++) {
      fold();
    }
    return partitions <= mostPartitions;
  }

  private void fold() {
    jobs.values().forEach(JobHistory::fold);
    keepTheMostTelling();
    partitions = jobs.values().stream().mapToLong(JobHistory::partitions).sum();
  }

  private void keepTheMostTelling() {
    List<StreamStatus> all = new ArrayList<>();
    jobs.values().forEach(job -> all.addAll(job.streams()));
    if (all.size() > MAX_STREAMS) {
      all.sort(MAX_TELLING_FIRST);
      for (StreamStatus stream : all.subList(MAX_STREAMS, all.size())) {
        jobs.computeIfPresent(stream.job, (name, job) -> job.without(stream));
        leftOut++;
      }
      accounts.keepOnly(jobs.keySet());
    }
  }

  /** Ends the reading. The worst job comes first. */
  public List<JobStatus> jobs() {
    return jobs(Instant.MIN);
  }

  /** A job that was last heard of before then is silent. */
  public List<JobStatus> jobs(Instant silentBefore) {
    return jobs.values().stream()
        .map(job -> job.status(silentBefore))
        .sorted(Comparator.comparing(JobStatus::health))
        .collect(Collectors.toList());
  }

  /** A sentence if streams that may be current had to be left out, or else nothing. */
  public List<String> notes() {
    if (leftOut == 0) {
      return Collections.emptyList();
    }
    return Collections.singletonList(
        "More than "
            + Words.count(MAX_STREAMS, "stream")
            + " have no successor. Left out "
            + Words.number(leftOut)
            + ", first those that have ended with the mildest findings. Name fewer sources.");
  }
}
