package dev.rollcall.readers.consumer;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Partition;
import java.util.HashMap;
import java.util.Map;

/** Some jobs poll only to be able to seek, and throw away what those polls return. */
final class FirstPolls {
  private static final int MAX_THROWN_AWAY = 3;

  private final Map<Partition, Long> firstRecords = new HashMap<>();
  private boolean hadWatchedPoll;
  private boolean everOpened;
  private int left;
  private boolean thrownAway;

  /** A job that has chosen its starts before it polls has no such polls. */
  void opened(boolean withChoices) {
    left = everOpened || withChoices ? 0 : MAX_THROWN_AWAY;
    everOpened = true;
    firstRecords.clear();
  }

  /** A job that polls again after it got records has processed them. */
  void polling() {
    left = firstRecords.isEmpty() && !hadWatchedPoll ? Math.max(0, left - 1) : 0;
  }

  void returned(Map<Partition, Long> offsets) {
    if (areRunning()) {
      firstRecords.putAll(offsets);
    }
  }

  void returnedWatched() {
    hadWatchedPoll = true;
  }

  boolean areRunning() {
    return left > 0;
  }

  /**
   * Returns whether this seek in a partition of the job's own chooses a start. One into what was
   * just returned is a retry, and shows a discarded poll only if it is the last of them all.
   */
  boolean seeking(Partition partition, long offset, boolean lastUnsought) {
    boolean retries = offset >= firstRecords.getOrDefault(partition, Long.MAX_VALUE);
    thrownAway |= areRunning() && offset != SeekTarget.LOG_END && (!retries || lastUnsought);
    return areRunning() && !retries;
  }

  /** Whether the last poll's result was discarded. It is true once. */
  boolean takeThrownAway() {
    boolean was = thrownAway;
    thrownAway = false;
    return was;
  }
}
