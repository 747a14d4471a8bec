package dev.rollcall.core;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One answer's part about one topic, for one reader. */
final class TopicInfo {
  final String topic;
  final long step;
  final long askedAt;
  final TopicLayout layout;

  /** Of the partitions that have a leader. Glances keep them up to date between checks. */
  final Map<Integer, Bounds> bounds;

  final Map<Integer, Long> commits = new HashMap<>();
  final boolean hasCommits;
  final Map<Integer, Long> lookedAt;
  final Map<Integer, LogSample> firstRecords;

  TopicInfo(
      String topic,
      TopicLayout layout,
      LookupRequest asked,
      LookupResponse answer,
      @Nullable String group) {
    this.topic = topic;
    this.step = asked.step;
    this.askedAt = asked.askedAt;
    this.layout = layout;
    this.bounds = new HashMap<>(answer.bounds.getOrDefault(topic, Collections.emptyMap()));
    lookedAt = Partitions.byTopic(answer.lookedAt).getOrDefault(topic, Collections.emptyMap());
    firstRecords =
        Partitions.byTopic(answer.firstRecords).getOrDefault(topic, Collections.emptyMap());
    Map<Partition, Long> ofGroup = answer.commits.get(group);
    hasCommits =
        group == null
            || (ofGroup != null
                && asked.commits.getOrDefault(group, Collections.emptySet()).contains(topic));
    if (ofGroup != null) {
      commits.putAll(Partitions.byTopic(ofGroup).getOrDefault(topic, Collections.emptyMap()));
    }
  }

  int count() {
    return layout.count();
  }

  /** The states of those partitions that have a leader. One without an offset is unread. */
  List<PartitionState> states(Collection<Integer> partitions, Map<Integer, Long> offsets) {
    List<PartitionState> states = new ArrayList<>();
    for (int number : partitions) {
      Bounds log = bounds.get(number);
      if (log != null) {
        states.add(new PartitionState(new Partition(topic, number), offsets.get(number), log));
      }
    }
    return states;
  }

  List<PartitionState> states(Map<Integer, Long> offsets) {
    return states(offsets.keySet(), offsets);
  }

  List<PartitionState> unread(Collection<Integer> partitions) {
    return states(partitions, Collections.emptyMap());
  }
}
