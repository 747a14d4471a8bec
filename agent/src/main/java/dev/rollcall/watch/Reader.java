package dev.rollcall.watch;

import dev.rollcall.model.Partition;
import dev.rollcall.rules.Fetcher;
import java.util.Map;

/** An adapter, as the background thread sees it. Its answers come from copies, and never block. */
public interface Reader {
  /** The next offset to read in each partition, as last seen. */
  Map<Partition, Long> positions();

  Fetcher fetcher();

  /** Whether the job dropped the stream without closing it. */
  default boolean isGone() {
    return false;
  }

  /** A check has ended; the next will want newer positions. */
  default void refreshPositions() {}
}
