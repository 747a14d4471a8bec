package dev.rollcall.readers.spark.streaming;

import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Timer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;

/** A direct stream's detours. Every other batch at most has any, so a live batch always follows. */
@RequiredArgsConstructor
public final class BatchDetours {
  private final ReaderHandle handle;
  private final StreamControl stream;
  private final Timer timer;

  private final Map<Partition, Long> commitFloors = new ConcurrentHashMap<>();

  /** Those of the last batch, until it is submitted. */
  private Map<Partition, Detour> current = Collections.emptyMap();

  private boolean lastHadAny;

  /** Sets the stream back for the batch that is being made, which must end where the slices do. */
  public Map<Partition, Detour> begin(long batchMillis) {
    abandon();
    if (!lastHadAny) {
      current = handle.beginDetours(any -> stream.offsets(), batchMillis, timer);
    }
    lastHadAny = !current.isEmpty();
    current.forEach(
        (partition, detour) -> {
          commitFloors.merge(partition, detour.commitFloor(), Math::max);
          stream.beginNextBatchAt(partition, detour.slice().from());
        });
    return current;
  }

  /** The batch is made, or has failed to be. Returns its detours. */
  public Map<Partition, Detour> end() {
    current.forEach((partition, detour) -> stream.beginNextBatchAt(partition, detour.live()));
    return current;
  }

  /** For any thread. A detour's end would take the group's commit back. */
  public boolean mayCommit(Partition partition, long offset) {
    return offset >= commitFloors.getOrDefault(partition, 0L);
  }

  boolean wereTaken() {
    return !commitFloors.isEmpty();
  }

  /** Returns a submitted batch's slices, and leaves an empty live range in the place of each. */
  Map<Partition, OffsetRange> takeFrom(Map<Partition, OffsetRange> ranges) {
    Map<Partition, OffsetRange> slices = new HashMap<>();
    Map<Partition, Detour> others = new HashMap<>();
    current.forEach(
        (partition, detour) -> {
          OffsetRange range = ranges.get(partition);
          if (range != null && range.from() == detour.slice().from()) {
            slices.put(partition, range);
            ranges.put(partition, new OffsetRange(detour.live(), detour.live()));
          } else {
            others.put(partition, detour);
          }
        });
    current = others;
    abandon();
    return slices;
  }

  void succeeded(Map<Partition, OffsetRange> slices) {
    if (!slices.isEmpty()) {
      handle.report(
          new ReaderEvent.Replayed(slices),
          new ReaderEvent.DetoursEnded(slices.keySet(), DetourEnd.FINISHED));
    }
  }

  /** The job may end next, and its next start must not try the same. */
  void failed(Map<Partition, OffsetRange> slices, Timer atFailure) {
    if (!slices.isEmpty()) {
      handle.tell(new ReaderEvent.DetoursEnded(slices.keySet(), DetourEnd.FAILED));
      handle.flush(atFailure);
    }
  }

  /** Their batch was never seen to be submitted. */
  private void abandon() {
    if (!current.isEmpty()) {
      handle.tell(new ReaderEvent.DetoursEnded(current.keySet(), DetourEnd.INTERRUPTED));
    }
    current = Collections.emptyMap();
  }
}
