package dev.rollcall.readers.consumer;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * A poll's result that has the first records of added partitions, and what the job's own code does
 * with those. The job may look at it from any thread.
 */
@RequiredArgsConstructor
public final class WatchedPoll {
  final Map<Partition, OffsetRange> ranges;

  /** Where the poll left the consumer. That lies beyond the last record if markers follow it. */
  private final Map<Partition, Long> positions;

  private final Map<Partition, WatchedRecords<?>> watched = new ConcurrentHashMap<>();
  private final int pollingThread = System.identityHashCode(Thread.currentThread());
  private volatile boolean askedForOthers;

  /** The job's own records come first, so that one which throws on the others has had them. */
  public <K, R> Map<K, List<R>> watch(
      Map<K, List<R>> result, Function<K, Partition> partitionOf, ToLongFunction<R> offsetOf) {
    Map<K, List<R>> all = new WatchedResult<>(this);
    Map<K, List<R>> watching = new LinkedHashMap<>();
    result.forEach(
        (key, records) -> {
          Partition partition = partitionOf.apply(key);
          if (ranges.containsKey(partition)) {
            WatchedRecords<R> list = new WatchedRecords<>(records, offsetOf);
            watched.put(partition, list);
            watching.put(key, list);
          } else {
            all.put(key, records);
          }
        });
    all.putAll(watching);
    return all;
  }

  long positionAfter(Partition partition) {
    return Math.max(
        positions.getOrDefault(partition, 0L),
        Objects.requireNonNull(ranges.get(partition)).until());
  }

  /** The offset of the first record that the job has not looked at, or one above any. */
  long firstUnseen(Partition partition) {
    return of(partition).firstUnseen();
  }

  boolean wasBegun(Partition partition) {
    return of(partition).seen.get() > 0;
  }

  boolean wasSeen(Partition partition) {
    return firstUnseen(partition) == Long.MAX_VALUE;
  }

  /** Whether the job went on past the last record, and so did not throw on it. */
  boolean wasFinished(Partition partition) {
    return of(partition).finished;
  }

  /** Whether the job has asked for {@code records(partition)} of its own list, and not for this. */
  boolean wasPassedOver(Partition partition) {
    return askedForOthers && !of(partition).askedFor && !wasBegun(partition);
  }

  private WatchedRecords<?> of(Partition partition) {
    return Objects.requireNonNull(watched.get(partition));
  }

  private void asked(@Nullable Object records) {
    // Another thread may still be on its way to the added partitions.
    if (System.identityHashCode(Thread.currentThread()) == pollingThread
        && !Callers.isInsidePoll()) {
      if (records instanceof WatchedRecords) {
        ((WatchedRecords<?>) records).askedFor = true;
      } else {
        askedForOthers = true;
      }
    }
  }

  @RequiredArgsConstructor
  private static final class WatchedResult<K, V> extends LinkedHashMap<K, V> {
    private static final long serialVersionUID = 1L;
    private final transient WatchedPoll watchedPoll;

    @Override
    public @Nullable V get(@Nullable Object key) {
      V records = super.get(key);
      watchedPoll.asked(records);
      return records;
    }
  }

  @RequiredArgsConstructor
  private static final class WatchedRecords<R> extends AbstractList<R> {
    private final List<R> records;
    private final ToLongFunction<R> offsetOf;

    /** Counted from the first, since a look at the last only serves to commit past it. */
    private final AtomicInteger seen = new AtomicInteger();

    private volatile boolean askedFor;
    private volatile boolean finished;

    @Override
    public R get(int index) {
      R record = records.get(index);
      if (index == seen.get() && (index > 0 || !Callers.isInsidePoll())) {
        seen.compareAndSet(index, index + 1);
      }
      return record;
    }

    /** A loop asks for it once more after its last turn. */
    @Override
    public int size() {
      if (seen.get() == records.size()) {
        finished = true;
      }
      return records.size();
    }

    long firstUnseen() {
      int index = seen.get();
      return index < records.size() ? offsetOf.applyAsLong(records.get(index)) : Long.MAX_VALUE;
    }
  }
}
