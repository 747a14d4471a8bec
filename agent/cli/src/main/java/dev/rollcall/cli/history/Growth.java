package dev.rollcall.cli.history;

import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.StreamStatus;
import java.util.HashMap;
import java.util.Map;

/** How the topics that two streams both saw differ from the one's view to the other's. */
final class Growth {
  /** Whether some partition count or log end is higher, and whether some is lower. */
  boolean grew;

  boolean shrank;

  /** Whether an id shows that they saw the same topic, and not one that was re-created. */
  boolean isOfOneTopicId;

  Growth(StreamStatus from, StreamStatus to) {
    StreamSnapshot before = from.state();
    StreamSnapshot after = to.state();
    if (before == null || after == null) {
      return;
    }
    Map<String, TopicSnapshot> byName = new HashMap<>();
    before.topics.forEach(topic -> byName.put(topic.topic, topic));
    for (TopicSnapshot topic : after.topics) {
      TopicSnapshot other = byName.get(topic.topic);
      if (other == null) {
        continue;
      }
      String id = topic.account.topicId;
      if (id != null && id.equals(other.account.topicId)) {
        isOfOneTopicId = true;
        compare(other, topic);
      } else if (before.cluster.equals(after.cluster) && mayBeTheSame(other, topic)) {
        compare(other, topic);
      }
    }
  }

  private static boolean mayBeTheSame(TopicSnapshot one, TopicSnapshot other) {
    return (one.account.topicId == null || other.account.topicId == null)
        && one.account.recreatedAt == null
        && other.account.recreatedAt == null;
  }

  private void compare(TopicSnapshot before, TopicSnapshot after) {
    if (before.count > 0 && after.count > 0) {
      compare(before.count, after.count);
    }
    Map<Integer, Long> ends = new HashMap<>();
    for (PartitionSnapshot each : before.partitions) {
      if (each.end != null) {
        ends.put(each.partition, each.end);
      }
    }
    for (PartitionSnapshot each : after.partitions) {
      Long end = ends.get(each.partition);
      if (end != null && each.end != null) {
        compare(end, each.end);
      }
    }
  }

  private void compare(long before, long after) {
    grew |= after > before;
    shrank |= after < before;
  }
}
