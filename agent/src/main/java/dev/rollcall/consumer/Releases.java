package dev.rollcall.consumer;

import dev.rollcall.core.Move;
import dev.rollcall.core.Status;
import dev.rollcall.model.Partition;
import dev.rollcall.runtime.ReaderHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a sibling take an added partition over while this consumer is not polling. That happens in
 * the sibling's call, when the job may have handed this consumer on to another thread. So the
 * consumer is not touched then, and lets go of the partition at its own next poll.
 */
final class Releases {
  /** The partitions that the consumer has yet to let go of. */
  final Set<Partition> pending = ConcurrentHashMap.newKeySet();

  private final Map<Partition, Long> positions = new ConcurrentHashMap<>();

  /** The job's next record in an added partition is at this offset. A negative one is not known. */
  void reached(Partition partition, long offset) {
    positions.put(partition, Math.max(0, offset));
  }

  /** For any thread. Tells the core that the releases in this consumer's plan are made. */
  void promise(ReaderHandle handle, Trials trials) {
    Status plan = handle.plan();
    if (plan != null) {
      Status releases = new Status();
      releases.moves.putAll(plan.moves);
      releases.moves.values().removeIf(move -> move.kind != Move.Kind.RELEASE);
      Map<Partition, Long> seen = new HashMap<>(positions);
      seen.replaceAll(trials::seenUpTo);
      pending.addAll(handle.applyMoves(releases, any -> seen, any -> {}).keySet());
    }
  }
}
