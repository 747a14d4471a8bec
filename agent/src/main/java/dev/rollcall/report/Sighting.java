package dev.rollcall.report;

import dev.rollcall.recorded.PartitionRecord;
import dev.rollcall.recorded.PartitionRecord.Reading;
import dev.rollcall.recorded.StreamRecord;
import dev.rollcall.recorded.TopicRecord;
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
final class Sighting {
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

  static List<Sighting> of(StreamStatus stream) {
    StreamRecord state = stream.state();
    Map<String, Sighting> byTopic = new LinkedHashMap<>();
    if (state != null) {
      state.topics.forEach(topic -> byTopic.put(topic.topic, of(stream, state, topic)));
    } else {
      for (Event found : stream.standingOldestFirst()) {
        if (!found.topic.isEmpty() && found.partitionCount > 0) {
          byTopic.put(
              found.topic, new Sighting(stream.job, found.topic, found.time, found.partitionCount));
        }
      }
    }
    return new ArrayList<>(byTopic.values());
  }

  private static Sighting of(StreamStatus stream, StreamRecord state, TopicRecord topic) {
    Sighting sighting = new Sighting(stream.job, topic.topic, stream.stateTime(), topic.count);
    sighting.cluster = state.cluster;
    sighting.topicId = topic.account.topicId;
    sighting.hasShare = topic.share != null;
    sighting.subscribes = state.subscribes;
    for (PartitionRecord each : topic.partitions) {
      if (each.reading != Reading.UNREAD) {
        sighting.held.add(each.partition);
      }
      if (each.reading == Reading.OWN) {
        sighting.own.add(each.partition);
      }
    }
    return sighting;
  }

  /** Jobs name one cluster by different lists of its brokers. */
  boolean isOfTheSameTopicAs(Sighting other) {
    return cluster.isEmpty()
        || other.cluster.isEmpty()
        || (topicId != null && topicId.equals(other.topicId))
        || !Collections.disjoint(brokers(), other.brokers());
  }

  private List<String> brokers() {
    return Arrays.asList(cluster.split(",", -1));
  }
}
