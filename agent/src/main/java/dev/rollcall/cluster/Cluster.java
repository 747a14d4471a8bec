package dev.rollcall.cluster;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A connection for look-ups, used by one thread at a time. No call creates a topic, joins a group
 * or commits, and each ends in bounded time. An {@link IOException}'s message names the cause in a
 * clause that is fit for a finding, and holds no secret. The next call connects anew.
 */
public interface Cluster extends Closeable {
  /** Fresh layouts of those of the topics that exist. */
  Map<String, TopicLayout> topics(Set<String> names) throws IOException;

  /** The names of all topics that this login may see. It is costly on a large cluster. */
  Set<String> topicNames() throws IOException;

  /** The bounds of partitions that exist. Those without a leader are left out. */
  Map<Partition, Bounds> bounds(Set<Partition> partitions) throws IOException;

  /** The group's committed offsets, where it has any. */
  Map<Partition, Long> commits(String group, Set<Partition> partitions) throws IOException;

  /** What can be learned of each topic's limits. What cannot be learned, it says in the result. */
  Map<String, TopicLimits> limits(Set<String> topics, Settings settings);

  /**
   * Records that an old client cannot fetch with this size. With no time to scan, it looks only at
   * the given offsets. Otherwise it reads on towards the log's end for about that long, and gives
   * the first and the largest that it met in each partition. It decodes no record.
   */
  List<LargeRecord> largeRecords(Map<Partition, Long> from, long fetchSize, long scanMillis)
      throws IOException;

  @Override
  void close();
}
