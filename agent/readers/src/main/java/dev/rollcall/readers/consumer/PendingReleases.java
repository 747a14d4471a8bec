package dev.rollcall.readers.consumer;

import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.ReaderHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a sibling take an added partition over before this consumer's next poll. That happens in the
 * sibling's call, while another thread may be using this consumer. So the consumer is not touched
 * then, and lets go of the partition at its own next poll.
 */
final class PendingReleases {
  /** The partitions that the consumer has yet to let go of. */
  final Set<Partition> pending = ConcurrentHashMap.newKeySet();

  private final Map<Partition, Long> positions = new ConcurrentHashMap<>();

  /** Whether the job has come back for more, and has got nothing since. */
  private boolean waitsForRecords;

  synchronized void waitsForRecords(boolean waits) {
    waitsForRecords = waits;
  }

  /** Takes what was promised away out of a poll's result. Returns whether there was any. */
  synchronized boolean removeFrom(Set<Partition> returned) {
    waitsForRecords = false;
    return returned.removeAll(pending);
  }

  /** The job's next record in an added partition is at this offset. A negative one is not known. */
  void reached(Partition partition, long offset) {
    waitsForRecords(false);
    positions.put(partition, Math.max(0, offset));
  }

  /**
   * Tells the core that the releases in this consumer's plan are made, unless another thread than
   * the caller's may still be working on its records.
   */
  synchronized void promise(ReaderHandle handle, AddedRecordsGuard guard, boolean onItsThread) {
    ReaderStatus plan = handle.plan();
    if (plan != null && (onItsThread || waitsForRecords)) {
      ReaderStatus releases = new ReaderStatus();
      releases.moves.putAll(plan.moves);
      releases.moves.values().removeIf(move -> move.kind != AssignmentChange.Kind.RELEASE);
      Map<Partition, Long> seen = new HashMap<>(positions);
      seen.replaceAll(guard::seenUpTo);
      pending.addAll(handle.applyMoves(releases, any -> seen, any -> {}).keySet());
    }
  }
}
