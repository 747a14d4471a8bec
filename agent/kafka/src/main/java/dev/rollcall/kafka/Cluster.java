package dev.rollcall.kafka;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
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

  /**
   * The bounds of partitions that exist. Those without a leader are left out, and so may be those
   * that are new or have moved since {@link #topics} last described their topic.
   */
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

  /**
   * Looks at each partition's first records from the given offset, or from the log's start if that
   * is later, and at its last offset. It reads some tens of megabytes at most, plus one batch, and
   * looks into no key or value. Nothing is known of a partition that the answer leaves out: it has
   * no leader, ends before that offset, cannot safely be read, or is beyond the 1,024 that one call
   * looks at.
   *
   * @param committedOnly whether the job skips aborted records ({@code read_committed})
   */
  default Map<Partition, LogSample> sample(Map<Partition, Long> from, boolean committedOnly)
      throws IOException {
    return Collections.emptyMap();
  }

  /**
   * Looks only at the first record from each offset on, for its timestamp. It reads about 16 KB of
   * each of at most 1,024 partitions, and gives up after two seconds. The bounds must be fresh.
   */
  default Map<Partition, LogSample> firstRecords(
      Map<Partition, Long> from, Map<Partition, Bounds> bounds) throws IOException {
    return Collections.emptyMap();
  }

  /** The latest timestamp among the last records before these offsets, if any has one. */
  default OptionalLong newestTimeBefore(Map<Partition, Long> offsets) throws IOException {
    return OptionalLong.empty();
  }

  /**
   * The first offset whose record has this timestamp or a later one, or else the log's end. A
   * partition for which the cluster cannot tell is left out.
   */
  default Map<Partition, Long> offsetsAt(Set<Partition> partitions, long time) throws IOException {
    return Collections.emptyMap();
  }

  @Override
  void close();
}
