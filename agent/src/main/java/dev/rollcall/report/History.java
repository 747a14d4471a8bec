package dev.rollcall.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sorts events by job, run and stream. */
public final class History {
  private final Map<String, Map<List<String>, StreamStatus>> streamsByJob = new TreeMap<>();

  public void add(Event event) {
    streamsByJob
        .computeIfAbsent(event.job, job -> new LinkedHashMap<>())
        .computeIfAbsent(
            Arrays.asList(event.run, event.stream), id -> new StreamStatus(event.run, event.stream))
        .add(event);
  }

  /** The worst first; among equals, the one with the most offsets unread. */
  public List<JobStatus> jobs() {
    List<JobStatus> jobs = new ArrayList<>();
    streamsByJob.forEach((name, streams) -> jobs.add(new JobStatus(name, streams.values())));
    jobs.sort(Comparator.comparing(JobStatus::health).thenComparing(job -> -job.unread()));
    return jobs;
  }
}
