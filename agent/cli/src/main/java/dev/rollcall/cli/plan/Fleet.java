package dev.rollcall.cli.plan;

import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lombok.Getter;

/** The recorded jobs, by the topics that they read. It plans one change. */
public final class Fleet {
  /** Far more than a cluster holds for one topic, and few enough to replay. */
  public static final int MAX_PARTITIONS = 100_000;

  /** Whether each stream has told its topics. */
  @Getter private boolean isFullyKnown = true;

  private final List<JobPlan> jobs = new ArrayList<>();

  /** By cluster and topic. */
  private final Map<List<String>, List<RecordedReaders>> topics = new LinkedHashMap<>();

  public Fleet(List<JobStatus> recorded) {
    recorded.stream().sorted(Comparator.comparing(JobStatus::name)).forEach(this::add);
  }

  public Set<String> topics() {
    return topics.keySet().stream()
        .map(key -> key.get(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The most partitions that a job has seen the topic to have. */
  public int countOf(String topic) {
    return topics.entrySet().stream()
        .filter(each -> each.getKey().get(1).equals(topic))
        .mapToInt(each -> countIn(each.getValue()))
        .max()
        .orElse(0);
  }

  /** The worst job comes first. */
  public List<JobPlan> plan(Change change) {
    Map<RecordedReaders, Integer> counts = new HashMap<>();
    for (List<RecordedReaders> allReaders : topics.values()) {
      int count = countIn(allReaders);
      allReaders.forEach(recordedReaders -> counts.put(recordedReaders, count));
      if (count <= MAX_PARTITIONS) {
        Splits.find(allReaders, Math.max(count, change.countOf(allReaders.get(0).topic)));
      }
    }
    for (JobPlan job : jobs) {
      job.allReaders.forEach(
          recordedReaders ->
              plan(job, recordedReaders, counts.getOrDefault(recordedReaders, 0), change));
      job.finish();
    }
    List<JobPlan> plans = new ArrayList<>(jobs);
    plans.sort(Comparator.comparing(JobPlan::outcome));
    return plans;
  }

  private void plan(JobPlan job, RecordedReaders recordedReaders, int seenByAny, Change change) {
    // The agent does not ask about an excluded topic.
    int from = recordedReaders.has("exclude") ? seenByAny : recordedReaders.count;
    int count = change.countOf(recordedReaders.topic);
    long limit = change.limitOf(recordedReaders.topic);
    if (change.isInForce && change.limits.isEmpty() && limit == 0) {
      limit =
          topics
              .getOrDefault(
                  Arrays.asList(recordedReaders.cluster, recordedReaders.topic),
                  Collections.emptyList())
              .stream()
              .mapToLong(each -> each.facts.limit)
              .max()
              .orElse(0);
      if (limit == 0) {
        job.add(
            new Prediction(
                    Outcome.UNKNOWN, "No job knows the limit of " + recordedReaders.topic + ".")
                .advice("Give it with --limit."));
      }
    }
    if (count > 0) {
      job.add(recordedReaders, new GrowthForecast(recordedReaders, from, count).predict());
    }
    if (limit > 0) {
      job.add(
          recordedReaders,
          new LimitForecast(recordedReaders, from, count, limit, change.isInForce).predict());
    }
  }

  private void add(JobStatus status) {
    JobPlan job = new JobPlan(status.name());
    jobs.add(job);
    status.gaps().forEach(gap -> job.add(new Prediction(Outcome.UNKNOWN, gap)));
    Map<List<String>, RecordedReaders> allReaders = new LinkedHashMap<>();
    List<StreamStatus> streams = new ArrayList<>(status.streams());
    streams.sort(Comparator.comparing(stream -> stream.first));
    for (StreamStatus stream : streams) {
      job.heardAt(stream.last);
      StreamSnapshot state = stream.state();
      if (state == null || state.topics.isEmpty()) {
        addWithoutTopics(job, stream, streams.size() == 1, !status.gaps().isEmpty());
        continue;
      }
      for (TopicSnapshot topic : state.topics) {
        allReaders
            .computeIfAbsent(
                Arrays.asList(stream.run, state.cluster, topic.topic),
                any -> new RecordedReaders(status.name(), state.cluster, topic.topic))
            .add(stream, state, topic);
      }
    }
    for (RecordedReaders recordedReaders : allReaders.values()) {
      job.allReaders.add(recordedReaders);
      topics
          .computeIfAbsent(
              Arrays.asList(recordedReaders.cluster, recordedReaders.topic),
              any -> new ArrayList<>())
          .add(recordedReaders);
    }
  }

  /** It may read any topic, unless it was seen to hold nothing. */
  private void addWithoutTopics(JobPlan job, StreamStatus stream, boolean alone, boolean hasGaps) {
    Optional<FindingsLine> excuse =
        stream.standing().stream()
            .filter(
                found ->
                    found.code.equals(Code.CHECK_FAILED.name())
                        || found.code.equals(Code.NOT_CHECKED.name()))
            .findFirst();
    boolean isStream = !stream.name.equals(AttachMessage.JVM);
    if (stream.state() == null && (isStream || (alone && !excuse.isPresent()))) {
      String why =
          stream.hasVerdict()
              ? " have no state line, so what it reads and how is not known."
              : " end before its first check.";
      job.add(
          new Prediction(Outcome.UNKNOWN, "The findings of " + Words.oneLine(stream.name) + why)
              .advice(
                  hasGaps
                      ? "See the job's other notes."
                      : "Name all of its findings files, or run it with this release of Rollcall; -Drollcall.mode=report is enough."));
      isFullyKnown = false;
    } else if (excuse.isPresent()) {
      job.add(new Prediction(Outcome.UNKNOWN, excuse.get().message).advice(excuse.get().fix));
      isFullyKnown = false;
    }
  }

  private static int countIn(List<RecordedReaders> allReaders) {
    return allReaders.stream()
        .mapToInt(recordedReaders -> recordedReaders.leastCount)
        .max()
        .orElse(0);
  }
}
