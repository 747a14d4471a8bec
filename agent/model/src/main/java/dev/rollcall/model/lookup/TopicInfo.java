package dev.rollcall.model.lookup;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** What one response says of one topic. All its readers share it, and none changes it. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
@ToString
public final class TopicInfo {
  /** How long answers must agree before they may contradict what is known. One may be stale. */
  public static final long CONFIRM_MILLIS = 2_000;

  public final String topic;
  public final TopicLayout layout;

  /** Those of its {@link LookupRequest}. */
  public final long step;

  public final long askedAt;

  /** Of the partitions that have a leader. */
  public final Map<Integer, Bounds> bounds = new TreeMap<>();

  /**
   * Of each group that was asked for. They are read before the bounds, so none lies beyond those.
   */
  public final Map<String, Map<Integer, Long>> commits = new HashMap<>();

  /** Where a record's timestamp was looked for, and what was seen. A failure is no error. */
  public final Map<Integer, Long> lookedAt = new HashMap<>();

  public final Map<Integer, LogSample> firstRecords = new HashMap<>();

  public int count() {
    return layout.count();
  }

  public boolean hasCommitsOf(@Nullable String group) {
    return group == null || commits.containsKey(group);
  }

  public Map<Integer, Long> commitsOf(@Nullable String group) {
    return commits.getOrDefault(group, Collections.emptyMap());
  }

  /** A copy, with newer bounds for some partitions. */
  public TopicInfo withBounds(Map<Integer, Bounds> newer) {
    TopicInfo copy = new TopicInfo(topic, layout, step, askedAt);
    copy.bounds.putAll(bounds);
    copy.bounds.putAll(newer);
    copy.commits.putAll(commits);
    copy.lookedAt.putAll(lookedAt);
    copy.firstRecords.putAll(firstRecords);
    return copy;
  }

  /** The states of those partitions that have a leader. One without an offset is unread. */
  public List<PartitionState> states(Collection<Integer> partitions, Map<Integer, Long> offsets) {
    List<PartitionState> states = new ArrayList<>();
    for (int number : partitions) {
      Bounds log = bounds.get(number);
      if (log != null) {
        states.add(new PartitionState(new Partition(topic, number), offsets.get(number), log));
      }
    }
    return states;
  }

  public List<PartitionState> states(Map<Integer, Long> offsets) {
    return states(offsets.keySet(), offsets);
  }

  public List<PartitionState> unread(Collection<Integer> partitions) {
    return states(partitions, Collections.emptyMap());
  }
}
