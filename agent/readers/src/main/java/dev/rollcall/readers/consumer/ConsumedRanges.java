package dev.rollcall.readers.consumer;

import dev.rollcall.core.ReaderEvent.Consumed;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.ReaderHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows what a consumer's polls return. When the job comes back to poll, it is done with the last
 * result. That is told to the core only now and then, so a poll costs a little for each partition.
 */
final class ConsumedRanges {
  private static final int MAX_ENDED = 100;

  private final Map<Partition, Run> runs = new HashMap<>();
  private final Map<Partition, OffsetRange> inFlight = new HashMap<>();
  private Map<Partition, List<ConsumedRange>> ended = new HashMap<>();
  private int endedCount;
  private boolean untold;

  synchronized void returned(Partition partition, OffsetRange range) {
    inFlight.put(partition, range);
  }

  /** The job has thrown the last result away. */
  synchronized void dropInFlight() {
    inFlight.clear();
  }

  synchronized void confirm() {
    inFlight.forEach(this::extend);
    inFlight.clear();
  }

  /** A negative offset is not known. Of the last result, the job is done with what lies before. */
  synchronized void restart(Partition partition, long offset, boolean sought) {
    OffsetRange last = inFlight.remove(partition);
    if (last != null && offset != SeekTarget.LOG_START && (offset < 0 || offset > last.from())) {
      extend(
          partition,
          new OffsetRange(last.from(), offset < 0 ? last.until() : Math.min(offset, last.until())));
    }
    end(partition, runs.put(partition, new Run(offset, sought)));
  }

  /** Has the last seek told even if no record follows it, since it may be the partition's start. */
  synchronized void tellOfSeek(Partition partition) {
    Run run = runs.get(partition);
    if (run != null && run.until >= 0) {
      run.changed = true;
      untold = true;
    }
  }

  /** What was in flight is not known to be processed. */
  synchronized void forget(Partition partition) {
    inFlight.remove(partition);
    end(partition, runs.remove(partition));
  }

  synchronized boolean isBusy() {
    return untold || !inFlight.isEmpty();
  }

  synchronized boolean isFull() {
    return endedCount >= MAX_ENDED;
  }

  /** A position shows a reset, or a marker at the log's end, that no record has shown yet. */
  synchronized void standsAt(Map<Partition, Long> positions) {
    positions.forEach(
        (partition, position) -> {
          OffsetRange last = inFlight.get(partition);
          long reached = last == null ? position : last.from();
          extend(partition, new OffsetRange(reached, reached));
        });
  }

  synchronized Map<Partition, List<ConsumedRange>> drain() {
    runs.forEach(this::end);
    Map<Partition, List<ConsumedRange>> all = ended;
    ended = new HashMap<>();
    endedCount = 0;
    untold = false;
    return all;
  }

  /** The lock keeps the ranges in order, since the JVM's end has another thread tell them. */
  synchronized void tell(ReaderHandle handle) {
    Map<Partition, List<ConsumedRange>> read = drain();
    if (!read.isEmpty()) {
      handle.report(new Consumed(read));
    }
  }

  /** For the JVM's end. It also tells where the result ends that the job has in hand. */
  Runnable tellingAll(ReaderHandle handle) {
    return () -> {
      synchronized (this) {
        tell(handle);
        Map<Partition, Long> ends = new HashMap<>();
        inFlight.forEach((partition, range) -> ends.put(partition, range.until()));
        handle.report(new Positioned(ends));
      }
    };
  }

  private void extend(Partition partition, OffsetRange range) {
    Run run = runs.computeIfAbsent(partition, any -> new Run(-1, false));
    if (run.until < 0 || range.from() < run.until) {
      end(partition, run);
      run.from = range.from();
      run.changed = true;
    } else if (range.from() > run.until) {
      if (run.jump != null) {
        end(partition, run);
      }
      run.jump = new OffsetRange(/* from= */ run.until, /* until= */ range.from());
    }
    run.changed |= run.until != range.until();
    run.until = range.until();
    untold |= run.changed;
  }

  private void end(Partition partition, @Nullable Run run) {
    if (run != null && run.changed) {
      ended
          .computeIfAbsent(partition, any -> new ArrayList<>())
          .add(new ConsumedRange(new OffsetRange(run.from, run.until), run.jump, run.sought));
      endedCount++;
      untold = true;
      run.from = run.until;
      run.jump = null;
      run.sought = false;
      run.changed = false;
    }
  }

  private static final class Run {
    long from;
    long until;
    boolean sought;
    boolean changed;
    @Nullable OffsetRange jump;

    Run(long start, boolean sought) {
      this.from = start;
      this.until = start;
      this.sought = sought;
    }
  }
}
