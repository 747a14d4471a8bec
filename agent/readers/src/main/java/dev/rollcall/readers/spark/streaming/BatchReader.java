package dev.rollcall.readers.spark.streaming;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.BatchFailed;
import dev.rollcall.core.ReaderEvent.BatchSubmitted;
import dev.rollcall.core.ReaderEvent.BatchSucceeded;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.Revoked;
import dev.rollcall.core.ReaderEvent.WentOn;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.partitions.CatchUpLimiter;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The logic of a direct stream's adapter: what to tell the core, and when to apply its plans. */
public final class BatchReader {
  @Getter private final BatchDetours detours;
  private final Readers readers;
  private final ReaderHandle handle;
  private final StreamControl stream;
  private final boolean subscribes;

  /** The streams of one application share it. */
  private final Timer timer;

  private final CatchUpLimiter pace = new CatchUpLimiter();
  private final Set<Partition> held = new HashSet<>();
  private final Map<Partition, Long> announcedEnds = new HashMap<>();
  private final AtomicBoolean failedBefore = new AtomicBoolean();

  /** Where the next batch should begin. */
  private final Map<Partition, Long> next = new HashMap<>();

  /** Withheld partitions that stay in the stream, unread, since it cannot run without any. */
  private final Map<Partition, AssignmentChange> idle = new TreeMap<>();

  private boolean computedBefore;
  private volatile boolean lostABatch;

  public BatchReader(
      Readers readers, ReaderHandle handle, StreamControl stream, boolean subscribes, Timer timer) {
    this.readers = readers;
    this.handle = handle;
    this.stream = stream;
    this.subscribes = subscribes;
    this.timer = timer;
    this.detours = new BatchDetours(handle, stream, timer);
  }

  /** The stream has these partitions now, and the job chose these starts for the new ones. */
  public void hold(Collection<Partition> partitions, Map<Partition, Long> choices) {
    Set<Partition> gained = new HashSet<>(partitions);
    Set<Partition> lost = new HashSet<>(held);
    lost.removeAll(gained);
    gained.removeAll(held);
    held.removeAll(lost);
    held.addAll(gained);
    Map<String, Integer> sizes = new HashMap<>();
    if (subscribes) {
      // It is its group's only member.
      held.forEach(partition -> sizes.merge(partition.topic(), partition.number() + 1, Math::max));
    }
    Map<Partition, Long> positions = stream.offsets();
    positions.forEach(next::putIfAbsent);
    next.keySet().retainAll(held);
    handle.tell(
        new Assigned(gained, sizes),
        new Revoked(lost),
        new Opened(choices),
        new Positioned(positions));
  }

  /** Waits for the starts to be judged, and applies what came of it in time. */
  public void decide() {
    if (readers.settings().hasShares()) {
      // A share needs no look-up, so it is applied even when the timeout is used up.
      handle.flushFindings(new Timer());
      apply(handle.plan());
    }
    apply(handle.await(timer));
    handle.tell(new WentOn());
  }

  public void beforeCompute() {
    if (!computedBefore) {
      // A 0-10 stream has no offsets until it starts, and a window hides its first batch.
      stream.offsets().forEach(next::putIfAbsent);
    }
    boolean changed = followStream();
    if (changed || !computedBefore) {
      decide();
    } else if (handle.hasPlan()) {
      apply(handle.plan());
    }
    if (!computedBefore) {
      computedBefore = true;
      handle.enforce();
    }
  }

  /** Returns the partitions to pace. A subscriber has just learned of new ones, and read none. */
  public Set<Partition> beforeClamp() {
    if (subscribes && followStream()) {
      decide();
    }
    Set<Partition> behind = handle.catchingUp();
    pace.keepOnly(behind);
    return idle.isEmpty() ? behind : idle.keySet();
  }

  /** The offset that this batch may read a paced partition up to. */
  public long limit(Partition partition, long position, long end, long batchMillis) {
    if (idle.containsKey(partition)) {
      return position;
    }
    return pace.limit(
        partition,
        position,
        end,
        handle.mayPace(partition) ? readers.settings().catchUpRate() : 0,
        batchMillis);
  }

  boolean hasComputed() {
    return computedBefore;
  }

  /** A batch with these offsets is about to be handed to the executors. */
  public Part submitted(Map<Partition, OffsetRange> batch) {
    Map<Partition, OffsetRange> made = new HashMap<>(batch);
    Map<Partition, OffsetRange> slices = detours.takeFrom(made);
    Map<Partition, OffsetRange> ranges = new HashMap<>();
    Map<Partition, OffsetRange> lost = new HashMap<>();
    made.forEach(
        (partition, range) -> {
          // Under a window, Spark makes several batches at once and shows only the last.
          long from = Math.min(range.from(), next.getOrDefault(partition, range.from()));
          ranges.put(partition, new OffsetRange(lostABatch ? range.from() : from, range.until()));
          lost.put(partition, new OffsetRange(from, range.from()));
          next.put(partition, range.until());
        });
    if (lostABatch) {
      lostABatch = false;
      failed(lost, new Timer());
    }
    handle.report(new BatchSubmitted(ranges), new Positioned(stream.offsets()));
    Map<Partition, Long> ends = pace.ends();
    // Spark may have looked up its ends before the wait for the plan.
    announcedEnds.keySet().retainAll(ends.keySet());
    announcedEnds.forEach((partition, end) -> ends.merge(partition, end, Math::max));
    return new Part(ranges, slices, ends);
  }

  /** A batch could not be made. It may have used up its offsets all the same. */
  public void failedToMake(Timer atFailure) {
    lostABatch = true;
    failed(Collections.emptyMap(), atFailure);
  }

  /** The job may end as soon as this returns, so its first failure waits for a verdict. */
  private void failed(Map<Partition, OffsetRange> ranges, Timer atFailure) {
    boolean first = !failedBefore.getAndSet(true);
    handle.tell(new BatchFailed(ranges, first));
    if (first) {
      handle.await(atFailure);
      handle.flush(atFailure);
    }
  }

  /** Takes in that Spark, or the job's subclass of the stream, has changed its partitions. */
  private boolean followStream() {
    int size = stream.size();
    if (size == held.size() + idle.size() || size == 0) {
      return false;
    }
    Map<Partition, Long> offsets = stream.offsets();
    // The core will withhold the idle partitions again.
    idle.clear();
    hold(offsets.keySet(), subscribes ? stream.givenOffsets() : offsets);
    return true;
  }

  private void apply(@Nullable ReaderStatus plan) {
    if (plan != null && plan.hasPlan()) {
      handle.applyRaise(plan, stream.kafka(), stream::fetcher, stream::setForExecutors);
      Map<Partition, AssignmentChange> made =
          handle.applyMoves(plan, any -> stream.offsets(), this::make);
      // The pace must be known before the batch is made, whatever time is left.
      handle.flushFindings(new Timer());
      if (!computedBefore && !AssignmentChange.of(AssignmentChange.Kind.ADD, made).isEmpty()) {
        // After a kill, the next start must find that this run began and did not end.
        // A later batch never waits for a slow ledger.
        handle.flush(timer);
      }
    }
  }

  private void make(Map<Partition, AssignmentChange> moves) {
    Map<Partition, AssignmentChange> all = new TreeMap<>(idle);
    all.putAll(moves);
    Set<Partition> outside = AssignmentChange.of(AssignmentChange.Kind.WITHHOLD, all);
    if (outside.containsAll(held) && outside.size() == all.size()) {
      idle.putAll(all);
    } else {
      stream.move(all);
      idle.clear();
    }
    moves.forEach(
        (partition, move) -> {
          held.add(partition);
          next.put(partition, move.start.offset());
          announcedEnds.put(partition, move.start.bounds().end());
        });
    held.removeAll(outside);
    next.keySet().removeAll(outside);
  }

  /** This stream's part of one batch. */
  @RequiredArgsConstructor(access = AccessLevel.PRIVATE)
  public final class Part {
    private final Map<Partition, OffsetRange> ranges;

    /** What it reads on detours. */
    private final Map<Partition, OffsetRange> slices;

    /** Where the paced partitions ended when the batch was made. */
    private final Map<Partition, Long> backlogEnds;

    /** It is safe to record if no batch has failed so far and every output has seen this one. */
    void succeeded(boolean safeToRecord) {
      Set<Partition> reached = new HashSet<>();
      ranges.forEach(
          (partition, range) -> {
            if (range.until() >= backlogEnds.getOrDefault(partition, Long.MAX_VALUE)) {
              reached.add(partition);
            }
          });
      handle.report(new BatchSucceeded(ranges, safeToRecord, reached));
      detours.succeeded(slices);
    }

    void failed(Timer atFailure) {
      detours.failed(slices, atFailure);
      BatchReader.this.failed(ranges, atFailure);
    }
  }
}
