package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;

/**
 * A topic of two partitions, whose first can lose its tail in an unclean election. That one lies on
 * brokers 1 and 2 alone, so broker 0 keeps all else whole meanwhile.
 */
public final class FragileLog {
  private final BrokerCluster cluster;
  private final Topic topic;
  private final TopicPartition partition;
  private int leader;

  public FragileLog(BrokerCluster cluster, String prefix) {
    this.cluster = cluster;
    topic =
        new Topic(
            cluster,
            prefix,
            2,
            Map.of("min.insync.replicas", "1"),
            number -> number == 0 ? List.of(1, 2) : List.of(0, 1));
    partition = new TopicPartition(topic.name(), 0);
  }

  public Topic topic() {
    return topic;
  }

  /** Kills the follower. What is written to partition 0 from now on will be cut off. */
  public void loseFollower() {
    try (Admin admin = admin()) {
      Await.until(
          "both replicas of " + partition + " to be in sync",
          () -> {
            var topics = admin.describeTopics(List.of(topic.name())).allTopicNames().get();
            var state = topics.get(topic.name()).partitions().get(0);
            leader = state.leader() == null ? -1 : state.leader().id();
            return leader > 0 && state.isr().size() == 2;
          });
    }
    cluster.failOver(follower());
  }

  /** Kills the leader, and has the stale follower elected. Returns where the log ends then. */
  public long cut() {
    cluster.failOver(leader);
    cluster.broker(follower()).start();
    try (Admin admin = admin()) {
      unchecked(admin.electLeaders(ElectionType.UNCLEAN, Set.of(partition)).all()::get);
      topic.awaitLeaders(2);
      var ends = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
      long end = unchecked(ends.partitionResult(partition)::get).offset();
      topic.wasCutTo(0, end);
      return end;
    }
  }

  /** Starts the former leader again, which then drops its own copy of the tail. */
  public void heal() {
    cluster.broker(leader).start();
  }

  private int follower() {
    return 3 - leader;
  }

  private Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", cluster.broker(0).bootstrapServers()));
  }
}
