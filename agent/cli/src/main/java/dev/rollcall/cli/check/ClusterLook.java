package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.LookupResponse;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the cluster says of some topics at one time. All jobs of one check share it. */
final class ClusterLook {
  final LookupResponse answer = new LookupResponse();

  /** Of the partitions that have a leader. */
  final SortedMap<Partition, Bounds> logs;

  final Map<String, TopicLimits> limits;
  final long time = System.currentTimeMillis();

  ClusterLook(Cluster cluster, Set<String> topics, Settings settings) throws IOException {
    answer.layouts.putAll(cluster.topics(topics));
    logs = new TreeMap<>(cluster.bounds(Partitions.all(answer.layouts)));
    answer.bounds.putAll(Partitions.byTopic(logs));
    limits = cluster.limits(answer.layouts.keySet(), settings);
  }

  /** Null if there is no such topic. */
  @Nullable TopicLayout layout(String topic) {
    return answer.layouts.get(topic);
  }

  Retention retention(String topic) {
    TopicLimits known = limits.get(topic);
    return known == null ? Retention.UNKNOWN : known.retention();
  }

  static <V> SortedMap<Partition, V> only(String topic, SortedMap<Partition, V> values) {
    return values.subMap(new Partition(topic, 0), new Partition(topic, Integer.MAX_VALUE));
  }
}
