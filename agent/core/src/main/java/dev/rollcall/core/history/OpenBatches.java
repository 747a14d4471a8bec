package dev.rollcall.core.history;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The batches that were submitted and have not ended. Spark runs the oldest, and the rest wait. */
final class OpenBatches {
  /** A batch that dies of a fatal error never ends. */
  private static final int MOST = 10_000;

  private final Deque<Map<Integer, OffsetRange>> open = new ArrayDeque<>();

  void submitted(Map<Integer, OffsetRange> ranges) {
    if (open.size() == MOST) {
      open.remove();
    }
    open.add(ranges);
  }

  /** All batches before one that has succeeded have ended too. */
  void ended(Map<Integer, OffsetRange> ranges, boolean succeeded) {
    if (succeeded && open.contains(ranges)) {
      while (!ranges.equals(open.element())) {
        open.remove();
      }
    }
    open.remove(ranges);
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** For a stream that is done with all before this offset. */
  Position positionOf(int number, long offset, boolean isFinal) {
    long inFlightUntil = Math.max(offset, endOf(open.peekFirst(), number));
    return new Position(
        offset, inFlightUntil, Math.max(inFlightUntil, endOf(open.peekLast(), number)), isFinal);
  }

  private static long endOf(@Nullable Map<Integer, OffsetRange> batch, int number) {
    OffsetRange range = batch == null ? null : batch.get(number);
    return range == null ? 0 : range.until();
  }
}
