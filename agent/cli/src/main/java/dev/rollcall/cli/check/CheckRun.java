package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Times;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One {@code check}: it looks at the cluster once, or twice, and judges each job by itself. */
@RequiredArgsConstructor
final class CheckRun {
  private final CheckOptions options;
  private final Settings settings;
  private final SizeCheck sizes;
  private final OffsetSources sources;
  private final Cluster cluster;
  private final Set<String> addresses;

  private final Map<String, StoredOffsets> earlierJobs = new HashMap<>();
  private @Nullable ClusterLook earlierLook;

  CheckReport run(PrintWriter progress) throws IOException {
    if (options.watchMillis() > 0) {
      lookAndWait(progress);
    }
    // In this order, no offset can lie beyond its log's end.
    List<StoredOffsets> jobs = sources.jobs(cluster);
    ClusterLook look = look(jobs);
    CheckReport report = new CheckReport(sources.remarks(), look.time);
    if (!options.hasOffsets()) {
      List<OffsetCheck> topics = checksOf(null, new TreeSet<>(options.topics), look);
      report.add(new CheckResult(null, topics, sizesOf(topics, look), sizes.assurance()));
    }
    CheckLedger ledger = new CheckLedger(options, settings, sources.allJobs(), addresses);
    for (StoredOffsets job : jobs) {
      Set<String> names = topicsOf(job);
      if (jobs.size() > 1 || options.allGroups) {
        names.retainAll(job.topics());
      }
      List<OffsetCheck> topics = checksOf(job, names, look);
      topics.forEach(topic -> topic.judge(job, ledger, options));
      addTimes(job, topics, look);
      report.add(new CheckResult(job, topics, sizesOf(topics, look), sizes.assurance()));
    }
    return report;
  }

  private void lookAndWait(PrintWriter progress) throws IOException {
    List<StoredOffsets> jobs = sources.jobs(cluster);
    jobs.forEach(job -> earlierJobs.put(job.job(), job));
    earlierLook = look(jobs);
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
  }

  private void addTimes(StoredOffsets job, List<OffsetCheck> topics, ClusterLook look) {
    CheckTimes times = new CheckTimes(topics, look, cluster);
    StoredOffsets before = earlierJobs.get(job.job());
    if (before != null && earlierLook != null && sources.millisWatched() > 0) {
      times.watch(before.offsets(), earlierLook, sources.millisWatched());
    }
    times.amendFindings();
  }

  private ClusterLook look(List<StoredOffsets> jobs) throws IOException {
    Set<String> topics = new TreeSet<>(options.topics);
    jobs.forEach(job -> topics.addAll(topicsOf(job)));
    return new ClusterLook(cluster, topics, settings);
  }

  private Set<String> topicsOf(StoredOffsets job) {
    return new TreeSet<>(options.topics.isEmpty() ? job.topics() : options.topics);
  }

  private List<OffsetCheck> checksOf(
      @Nullable StoredOffsets job, Set<String> topics, ClusterLook look) {
    return topics.stream()
        .map(topic -> new OffsetCheck(topic, job, look, settings))
        .collect(Collectors.toList());
  }

  private List<Finding> sizesOf(List<OffsetCheck> topics, ClusterLook look) throws IOException {
    Map<String, TopicLimits> limits = new HashMap<>(look.limits);
    limits.keySet().retainAll(topics.stream().map(each -> each.topic).collect(Collectors.toSet()));
    return sizes.judge(
        cluster,
        limits,
        topics.stream().flatMap(each -> each.states.stream()).collect(Collectors.toList()));
  }
}
