package dev.rollcall.cli.report;

import dev.rollcall.cli.history.Health;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lombok.Getter;

/** The jobs beside each other. One job's findings show that another's are out of date. */
public final class Overview {
  /** The one with the most records at stake first, and among equals the worst. */
  @Getter private final List<JobStatus> jobs;

  final List<TopicStatus> topics;
  final Accounts accounts;

  private final Map<String, RecordsAtRisk> atRiskByJob = new HashMap<>();
  private final Map<String, Set<String>> outdated = new HashMap<>();

  public Overview(List<JobStatus> recorded, Accounts accounts) {
    this.accounts = accounts;
    topics = TopicStatus.of(recorded);
    for (TopicStatus topic : topics) {
      for (ObservedTopic observed : topic.observations) {
        if (topic.outdates(observed)) {
          outdated
              .computeIfAbsent(observed.job, any -> new TreeSet<>())
              .add(
                  String.format(
                      "It was last heard of before %s grew from %s to %s.",
                      observed.topic,
                      Words.number(observed.count),
                      Words.count(topic.newest.count, "partition")));
        }
      }
    }
    jobs = new ArrayList<>(recorded);
    jobs.sort(
        Comparator.comparing((JobStatus job) -> atRiskOf(job).total(), Comparator.reverseOrder())
            .thenComparing(this::healthOf));
  }

  public Health healthOf(JobStatus job) {
    boolean milder = job.health().compareTo(Health.OUTDATED) > 0;
    if (milder && outdated.containsKey(job.name())) {
      return Health.OUTDATED;
    }
    // An earlier run may have lost records that no finding of this one tells of.
    return job.health() == Health.REPAIRED && atRiskOf(job).total() > 0
        ? Health.WARN
        : job.health();
  }

  public Set<Health> healths() {
    return jobs.stream().map(this::healthOf).collect(Collectors.toSet());
  }

  /** A sentence for each topic that has grown since the job last saw it. */
  Set<String> whyOutdated(JobStatus job) {
    return outdated.getOrDefault(job.name(), Collections.emptySet());
  }

  RecordsAtRisk atRiskOf(JobStatus job) {
    return atRiskByJob.computeIfAbsent(job.name(), any -> new RecordsAtRisk(job, accounts));
  }
}
