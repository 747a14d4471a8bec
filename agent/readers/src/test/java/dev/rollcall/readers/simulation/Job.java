package dev.rollcall.readers.simulation;

import dev.rollcall.model.OffsetRange;
import java.util.Map;

/** A job's main loop, one turn at a time. */
interface Job {
  /** Returns the milliseconds until the next turn. */
  long turn();

  void stop();

  /** The partitions that it reads, with the next offset in each, or a negative number. */
  Map<Integer, Long> positions();

  /** What a kill now may leave read or unread: the running batch, or a consumer's next polls. */
  Map<Integer, OffsetRange> inFlight();
}
