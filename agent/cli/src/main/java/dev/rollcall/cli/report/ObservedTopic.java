package dev.rollcall.cli.report;

import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What one stream last saw of one topic, and what it read of it. */
@RequiredArgsConstructor
final class ObservedTopic {
  final String job;
  final String topic;
  final Instant time;

  /** The topic's partitions then, or 0 if that is not known. */
  final int count;

  final Set<Integer> held = new TreeSet<>();

  /** Those of them that the agent did not add. */
  final Set<Integer> own = new TreeSet<>();

  /** Empty in the findings of release 0.1. */
  String cluster = "";

  @Nullable String topicId;
  boolean hasShare;
  boolean subscribes;

  static List<ObservedTopic> of(StreamStatus stream) {
    StreamSnapshot state = stream.state();
    Map<String, ObservedTopic> byTopic = new LinkedHashMap<>();
    if (state != null) {
      state.topics.forEach(topic -> byTopic.put(topic.topic, of(stream, state, topic)));
    } else {
      for (FindingsLine found : stream.standingOldestFirst()) {
        if (!found.topic.isEmpty() && found.partitionCount > 0) {
          byTopic.put(
              found.topic,
              new ObservedTopic(stream.job, found.topic, found.time, found.partitionCount));
        }
      }
    }
    return new ArrayList<>(byTopic.values());
  }

  private static ObservedTopic of(StreamStatus stream, StreamSnapshot state, TopicSnapshot topic) {
    ObservedTopic observed =
        new ObservedTopic(stream.job, topic.topic, stream.stateTime(), topic.count);
    observed.cluster = state.cluster;
    observed.topicId = topic.account.topicId;
    observed.hasShare = topic.share != null;
    observed.subscribes = state.subscribes;
    for (PartitionSnapshot each : topic.partitions) {
      if (each.reading != Reading.UNREAD) {
        observed.held.add(each.partition);
      }
      if (each.reading == Reading.OWN) {
        observed.own.add(each.partition);
      }
    }
    return observed;
  }

  /** Jobs name one cluster by different lists of its brokers. */
  boolean isOfTheSameTopicAs(ObservedTopic other) {
    return cluster.isEmpty()
        || other.cluster.isEmpty()
        || (topicId != null && topicId.equals(other.topicId))
        || !Collections.disjoint(brokers(), other.brokers());
  }

  private List<String> brokers() {
    return Arrays.asList(cluster.split(",", -1));
  }
}
