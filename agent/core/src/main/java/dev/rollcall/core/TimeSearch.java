package dev.rollcall.core;

import dev.rollcall.model.Partition;
import java.util.Map;
import java.util.Set;
import lombok.RequiredArgsConstructor;

/** A search for where some partitions of one topic start, by their records' timestamps. */
@RequiredArgsConstructor
public final class TimeSearch {
  final String topic;
  public final Set<Partition> partitions;

  /**
   * The job's offsets in other partitions. If there are any, the search is for the first record
   * that is later than the newest one before them.
   */
  public final Map<Partition, Long> passed;

  /**
   * Otherwise it is for the first record from this time on. With passed offsets, the job reads from
   * this time by itself, so a later one is answered with {@link Long#MAX_VALUE}.
   */
  public final long time;
}
