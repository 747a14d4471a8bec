package dev.rollcall.cli;

import dev.rollcall.cluster.Cluster;
import dev.rollcall.files.TextFile;
import dev.rollcall.findings.Words;
import dev.rollcall.model.Partition;
import dev.rollcall.offsets.NodeOffsets;
import dev.rollcall.offsets.StoredOffsets;
import dev.rollcall.settings.Settings;
import dev.rollcall.zookeeper.ZooKeepers;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fetches the offsets that {@code check} is to judge. */
final class OffsetSources {
  private final CheckOptions options;
  private final Settings settings;

  OffsetSources(CheckOptions options, Settings settings) {
    this.options = options;
    this.settings = settings;
  }

  /** Those of {@code --offsets}, or null without that flag. */
  @Nullable StoredOffsets given() {
    String place = options.offsets;
    if (place == null) {
      return null;
    }
    String scheme = Settings.ZOOKEEPER_SCHEME;
    boolean inZooKeeper = place.regionMatches(true, 0, scheme, 0, scheme.length());
    String text;
    try {
      text = inZooKeeper ? "" : TextFile.read(place);
    } catch (IOException unreadable) {
      throw new CommandFailure(unreadable.getMessage() + ".", unreadable);
    }
    try {
      return inZooKeeper
          ? fromNodes(place.substring(scheme.length()))
          : StoredOffsets.parse(text, options.onlyTopic());
    } catch (IOException unusable) {
      throw new CommandFailure(
          "Cannot use " + place + ": " + unusable.getMessage() + ".", unusable);
    }
  }

  /** The group's commits in Kafka or, if it has none there, in ZooKeeper. */
  StoredOffsets committed(Cluster cluster, String group) throws IOException {
    Set<String> topics =
        new HashSet<>(options.topics.isEmpty() ? cluster.topicNames() : options.topics);
    Map<Partition, Long> commits =
        cluster.commits(group, OffsetCheck.partitions(cluster.topics(topics)));
    String zooKeeper = settings.zookeeper();
    if (commits.isEmpty() && zooKeeper != null) {
      try (ZooKeepers servers = new ZooKeepers(zooKeeper, settings.timeoutMillis())) {
        String path = "/consumers/" + group + "/offsets";
        List<String> committed = servers.children(path);
        StoredOffsets nodes =
            committed == null || committed.isEmpty() ? null : NodeOffsets.read(servers, path, null);
        commits = nodes == null ? commits : nodes.offsets();
      }
    }
    if (commits.isEmpty()) {
      String scope = options.topics.isEmpty() ? "" : " for " + Words.list(options.topics);
      String hint =
          zooKeeper == null ? "; for a group that keeps them in ZooKeeper, add --zookeeper" : "";
      throw new CommandFailure("Group " + group + " has no commits" + scope + hint + ".");
    }
    return StoredOffsets.ofCommits(commits);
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
          NodeOffsets.read(servers, address.substring(slash), options.onlyTopic());
      if (stored == null || stored.offsets().isEmpty()) {
        throw new IOException(stored == null ? "there is no such node" : "it holds no offsets");
      }
      return stored;
    }
  }
}
