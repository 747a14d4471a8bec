package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.Heap;
import dev.rollcall.cli.offsets.Candidates;
import dev.rollcall.cli.offsets.CheckpointOffsets;
import dev.rollcall.cli.offsets.ColumnChoice;
import dev.rollcall.cli.offsets.Export;
import dev.rollcall.cli.offsets.ExportParser;
import dev.rollcall.cli.offsets.NodeOffsets;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import dev.rollcall.support.files.PropertiesFile;
import dev.rollcall.support.files.TextFile;
import dev.rollcall.support.zookeeper.ZooKeepers;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Fetches the offsets that {@code check} is to judge, job by job. */
final class OffsetSources {
  /** What the shortest rows take, from the text to the printed result. */
  private static final int HEAP_PER_BYTE = 100;

  private final CheckOptions options;
  private final Settings settings;
  private final Groups groups;
  private final List<Finding> remarks = new ArrayList<>();

  /** Also those of a file that the flags leave out. */
  @Getter private List<StoredOffsets> allJobs = new ArrayList<>();

  /** How far apart the two looks at the offsets were, or 0 if there was no second. */
  @Getter private long millisWatched;

  private long fileWrittenAt;

  /** Lists the groups that Kafka itself knows. */
  interface Groups {
    Set<String> names() throws IOException;
  }

  /** Reads at once what needs no broker. */
  OffsetSources(CheckOptions options, Settings settings, Groups groups) {
    this.options = options;
    this.settings = settings;
    this.groups = groups;
    readGiven();
    if (!allJobs.isEmpty()) {
      chosen();
    }
  }

  /** Those that the flags ask for. */
  List<StoredOffsets> jobs(Cluster cluster) throws IOException {
    if (options.allGroups) {
      allJobs = ofAllGroups(cluster);
    } else if (options.group != null && options.offsets == null && options.checkpoint == null) {
      allJobs = Collections.singletonList(ofGroup(cluster, options.group));
    }
    return allJobs.isEmpty() ? allJobs : chosen();
  }

  /** What there is to say of no one job. */
  List<Finding> remarks() {
    List<Finding> all = new ArrayList<>(remarks);
    if (options.allGroups || (!allJobs.isEmpty() && chosen().size() > 1)) {
      options.topics.stream()
          .filter(topic -> allJobs.stream().noneMatch(job -> job.topics().contains(topic)))
          .forEach(topic -> all.add(CheckFindings.noOffsets(topic)));
    }
    return all;
  }

  /** For the second look. A file shows the time between its two exports. */
  void readAgain() {
    long first = fileWrittenAt;
    readGiven();
    String file = options.file();
    millisWatched = file == null ? options.watchMillis() : Math.max(0, fileWrittenAt - first);
    if (file != null && millisWatched == 0) {
      remarks.add(CheckFindings.notExportedAgain(file));
    }
  }

  private List<StoredOffsets> chosen() {
    List<StoredOffsets> jobs = allJobs;
    String group = options.group;
    if (group != null) {
      jobs = those(job -> job.job().equals(group));
      jobs = jobs.isEmpty() ? those(job -> Export.isPartOf(group, job.job())) : jobs;
      if (jobs.isEmpty()) {
        throw new CommandFailure(
            allJobs.get(0).job().isEmpty()
                ? "These offsets name no job, so give them or --group, not both."
                : "These offsets have no job " + group + ", only " + namesOf(allJobs) + ".");
      }
    }
    if (jobs.size() > 1 && !options.topics.isEmpty()) {
      List<StoredOffsets> ofTopics = new ArrayList<>(jobs);
      ofTopics.removeIf(job -> Collections.disjoint(job.topics(), options.topics));
      jobs = ofTopics.isEmpty() ? jobs.subList(0, 1) : ofTopics;
    }
    if (jobs.size() > 1 && options.flagForOneJob() != null) {
      throw new CommandFailure(
          String.format(
              "%s is for one job, so choose one of %s with --group.",
              options.flagForOneJob(), namesOf(jobs)));
    }
    return jobs;
  }

  private void readGiven() {
    String place = options.offsets == null ? options.checkpoint : options.offsets;
    if (place == null) {
      return;
    }
    String file = options.file();
    String text;
    try {
      fileWrittenAt = file == null ? 0 : new File(file).lastModified();
      text = file == null ? "" : readExport(file);
    } catch (IOException unreadable) {
      throw new CommandFailure(unreadable.getMessage() + ".", unreadable);
    }
    try {
      if (file != null) {
        allJobs = ExportParser.parse(text, options.onlyTopic(), options.columns()).jobs();
      } else if (options.checkpoint != null) {
        allJobs = CheckpointOffsets.read(new File(place.replaceFirst("^file:", ""))).jobs();
      } else {
        allJobs =
            Collections.singletonList(
                fromNodes(place.substring(Settings.ZOOKEEPER_SCHEME.length())));
      }
    } catch (IOException unusable) {
      // The parser quotes the line that it cannot use.
      if (PropertiesFile.setsASecret(text)) {
        throw new CommandFailure("Cannot use " + place + ": it holds a login, not offsets.");
      }
      String[] choices =
          unusable instanceof Candidates.Refusal
              ? ((Candidates.Refusal) unusable).options
              : new String[0];
      String lead = choices.length == 0 ? "" : " Add the option that gives the job's offsets:";
      throw new CommandFailure(
          "Cannot use " + place + ": " + unusable.getMessage() + "." + lead, unusable, choices);
    }
  }

  private static String readExport(String file) throws IOException {
    long bytes = new File(file).length();
    if (bytes > Heap.roomFor(HEAP_PER_BYTE) && bytes <= TextFile.MAX_BYTES) {
      throw new IOException(
          String.format(
              "%s has %s, and %s takes an export of up to %s. Run java with %s, or export fewer jobs",
              file,
              Words.count(bytes, "byte"),
              Heap.describe(),
              Words.number(Heap.roomFor(HEAP_PER_BYTE)),
              Heap.optionFor(bytes * HEAP_PER_BYTE)));
    }
    return TextFile.read(file);
  }

  private StoredOffsets ofGroup(Cluster cluster, String group) throws IOException {
    try (ZooKeepers servers = zooKeeper()) {
      Map<Partition, Long> commits = commits(cluster, servers, group, partitions(cluster));
      if (commits.isEmpty()) {
        throw noCommits("Group " + group + " has no commits");
      }
      return StoredOffsets.ofCommits(group, commits);
    }
  }

  private List<StoredOffsets> ofAllGroups(Cluster cluster) throws IOException {
    remarks.clear();
    Set<Partition> partitions = partitions(cluster);
    List<StoredOffsets> jobs = new ArrayList<>();
    List<String> silent = new ArrayList<>();
    try (ZooKeepers servers = zooKeeper()) {
      Set<String> names = new TreeSet<>(groups.names());
      List<String> old = servers == null ? null : servers.children("/consumers");
      names.addAll(old == null ? Collections.emptyList() : old);
      for (String group : names) {
        try {
          Map<Partition, Long> commits =
              new HashMap<>(commits(cluster, servers, group, partitions));
          commits.keySet().removeIf(each -> !isAskedFor(each.topic()));
          if (commits.isEmpty()) {
            silent.add(group);
          } else {
            jobs.add(StoredOffsets.ofCommits(group, commits));
          }
        } catch (IOException failure) {
          String message = "Group " + group + " was not checked: " + failure.getMessage() + ".";
          remarks.add(CheckFindings.failed(null, message, ""));
        }
      }
    }
    if (jobs.isEmpty() && remarks.isEmpty()) {
      throw noCommits("No group has commits");
    }
    if (!silent.isEmpty() && options.topics.isEmpty()) {
      String message = "These groups have no commits to check: " + Words.list(silent) + ".";
      remarks.add(Finding.of(Code.NOT_CHECKED, null, message).build());
    }
    return jobs;
  }

  /** The group's commits in Kafka or, if it has none there, in ZooKeeper. */
  private static Map<Partition, Long> commits(
      Cluster cluster, @Nullable ZooKeepers servers, String group, Set<Partition> partitions)
      throws IOException {
    Map<Partition, Long> commits = cluster.commits(group, partitions);
    // Kafka takes names that ZooKeeper does not.
    if (commits.isEmpty() && servers != null && group.matches("(?!\\.\\.?$)[^/\\p{Cntrl}]+")) {
      String path = "/consumers/" + group + "/offsets";
      List<String> committed = servers.children(path);
      StoredOffsets nodes =
          committed == null || committed.isEmpty()
              ? null
              : NodeOffsets.read(servers, path, null, ColumnChoice.NONE);
      return nodes == null ? commits : nodes.offsets();
    }
    return commits;
  }

  private Set<Partition> partitions(Cluster cluster) throws IOException {
    return Partitions.all(
        cluster.topics(
            new HashSet<>(options.topics.isEmpty() ? cluster.topicNames() : options.topics)));
  }

  private boolean isAskedFor(String topic) {
    return options.topics.isEmpty() || options.topics.contains(topic);
  }

  private @Nullable ZooKeepers zooKeeper() {
    String address = settings.zookeeper();
    return address == null ? null : new ZooKeepers(address, settings.timeoutMillis());
  }

  private CommandFailure noCommits(String seen) {
    String scope = options.topics.isEmpty() ? "" : " for " + Words.list(options.topics);
    String hint =
        settings.zookeeper() == null
            ? "; for a group that keeps them in ZooKeeper, add --zookeeper"
            : "";
    return new CommandFailure(seen + scope + hint + ".");
  }

  private List<StoredOffsets> those(Predicate<StoredOffsets> test) {
    return allJobs.stream().filter(test).collect(Collectors.toList());
  }

  private static String namesOf(List<StoredOffsets> jobs) {
    return Words.list(jobs.stream().map(StoredOffsets::job).collect(Collectors.toList()));
  }

  private StoredOffsets fromNodes(String hostsAndPath) throws IOException {
    String address = hostsAndPath.replaceAll("/+$", "");
    int slash = address.indexOf('/');
    if (slash < 1) {
      throw new IOException("it is not zk://hosts/path");
    }
    try (ZooKeepers servers =
        new ZooKeepers(address.substring(0, slash), settings.timeoutMillis())) {
      StoredOffsets stored =
          NodeOffsets.read(
              servers, address.substring(slash), options.onlyTopic(), options.columns());
      if (stored == null || stored.offsets().isEmpty()) {
        throw new IOException(stored == null ? "there is no such node" : "it holds no offsets");
      }
      return stored;
    }
  }
}
