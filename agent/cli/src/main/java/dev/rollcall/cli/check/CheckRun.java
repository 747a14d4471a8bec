package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.Heap;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.kafka.Lookup;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Times;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One {@code check}: it looks at the cluster once, or twice, and judges each job by itself. */
@RequiredArgsConstructor
final class CheckRun {
  /** What the result takes, with its findings and as JSON. */
  private static final int HEAP_PER_JOB = 6_000;

  private static final int HEAP_PER_PARTITION = 2_500;

  private final CheckOptions options;
  private final Settings settings;
  private final SizeCheck sizes;
  private final OffsetSources sources;
  private final Cluster cluster;
  private final Set<String> addresses;
  private final Map<String, TopicLimits> limits = new HashMap<>();

  CheckReport run(PrintWriter progress) throws IOException {
    Watch watch = options.watchMillis() > 0 ? lookAndWait(progress) : null;
    // In this order, no offset can lie beyond its log's end.
    List<StoredOffsets> jobs = sources.jobs(cluster);
    LookupResponse look = lookUp(jobs);
    requireRoom(jobs, look);
    limits.putAll(cluster.limits(look.topics.keySet(), settings));
    CheckReport report = new CheckReport(sources.remarks(), look.request.askedAt);
    if (!options.hasOffsets()) {
      report.add(resultOf(null, checksOf(null, new TreeSet<>(options.topics), look)));
    }
    CheckLedger ledger = new CheckLedger(options, settings, sources.allJobs(), addresses);
    for (StoredOffsets job : jobs) {
      Set<String> names = topicsOf(job);
      if (jobs.size() > 1 || options.allGroups) {
        names.retainAll(job.topics());
      }
      List<OffsetCheck> topics = checksOf(job, names, look);
      topics.forEach(topic -> topic.judge(job, ledger, options, cluster));
      if (watch != null && sources.millisWatched() > 0) {
        watch.compare(job, topics, sources.millisWatched(), look.request.askedAt);
      }
      report.add(resultOf(job, topics));
    }
    return report;
  }

  private void requireRoom(List<StoredOffsets> jobs, LookupResponse look) {
    long partitions =
        jobs.stream()
            .flatMap(job -> job.topics().stream())
            .map(look.topics::get)
            .filter(Objects::nonNull)
            .mapToLong(TopicInfo::count)
            .sum();
    long bytes = partitions * HEAP_PER_PARTITION + (long) jobs.size() * HEAP_PER_JOB;
    if (bytes > Heap.roomFor(1)) {
      throw new CommandFailure(
          String.format(
              "%s with %s together are too many for %s. Run java with %s, or choose a job with --group.",
              Words.count(jobs.size(), "job"),
              Words.count(partitions, "partition"),
              Heap.describe(),
              Heap.optionFor(bytes)));
    }
  }

  private Watch lookAndWait(PrintWriter progress) throws IOException {
    List<StoredOffsets> jobs = sources.jobs(cluster);
    Watch watch = new Watch(jobs, lookUp(jobs));
    String file = options.file();
    progress.println(
        "Looking again in "
            + Times.duration(options.watchMillis())
            + (file == null
                ? "."
                : ". Export the offsets to " + file + " again just before then."));
    progress.flush();
    try {
      Thread.sleep(options.watchMillis());
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("The watch was interrupted.", stopped);
    }
    sources.readAgain();
    return watch;
  }

  /** All jobs share it. */
  private LookupResponse lookUp(List<StoredOffsets> jobs) throws IOException {
    LookupResponse response =
        new LookupResponse(new LookupRequest(cluster, 0, System.currentTimeMillis()));
    response.request.topics.addAll(options.topics);
    jobs.forEach(job -> response.request.topics.addAll(topicsOf(job)));
    Lookup.fill(response, cluster);
    return response;
  }

  private Set<String> topicsOf(StoredOffsets job) {
    return new TreeSet<>(options.topics.isEmpty() ? job.topics() : options.topics);
  }

  private List<OffsetCheck> checksOf(
      @Nullable StoredOffsets job, Set<String> topics, LookupResponse look) {
    return topics.stream()
        .map(
            topic ->
                new OffsetCheck(topic, job, look.topics.get(topic), limits.get(topic), settings))
        .collect(Collectors.toList());
  }

  private CheckResult resultOf(@Nullable StoredOffsets job, List<OffsetCheck> topics)
      throws IOException {
    Map<String, TopicLimits> its = new HashMap<>(limits);
    its.keySet().retainAll(topics.stream().map(each -> each.topic).collect(Collectors.toSet()));
    List<PartitionState> states =
        topics.stream().flatMap(each -> each.states.stream()).collect(Collectors.toList());
    return new CheckResult(job, topics, sizes.judge(cluster, its, states), sizes.assurance());
  }
}
