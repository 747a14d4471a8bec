package dev.rollcall.core.partitions;

import dev.rollcall.model.Partition;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Limits how much of a partition's backlog goes into one batch. The allowance comes on top of the
 * inflow, so the partition catches up however busy it is.
 */
public final class CatchUpLimiter {
  private final Map<Partition, Long> lastEnds = new HashMap<>();

  /** The offset that this batch may read up to. A rate of 0 is no limit. */
  public long limit(Partition partition, long position, long end, long rate, long batchMillis) {
    Long lastEnd = lastEnds.put(partition, end);
    if (rate == 0) {
      return end;
    }
    long inflow = lastEnd == null ? 0 : Math.max(0, end - lastEnd);
    long allowance = Math.max(1, rate * batchMillis / 1000);
    return Math.min(end, position + inflow + allowance);
  }

  /** Forgets the partitions that have caught up. */
  public void keepOnly(Set<Partition> catchingUp) {
    lastEnds.keySet().retainAll(catchingUp);
  }

  /** Where each paced partition ended at the last batch. */
  public Map<Partition, Long> ends() {
    return new HashMap<>(lastEnds);
  }
}
