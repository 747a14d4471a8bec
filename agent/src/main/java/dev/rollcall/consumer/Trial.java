package dev.rollcall.consumer;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * The first records of added partitions, which the job gets in a poll of their own. Until it is
 * seen to take them, the consumer stays before them, so no commit can pass them. The job may look
 * at the result from any thread.
 */
@RequiredArgsConstructor
public final class Trial {
  public final Map<Partition, OffsetRange> ranges;

  private final Set<Partition> touched = ConcurrentHashMap.newKeySet();
  private final Set<Partition> finished = ConcurrentHashMap.newKeySet();
  private volatile boolean counted;
  private volatile boolean askedForPartitions;
  private volatile boolean askedForOthers;

  /** A poll's result with only the records on trial, which notes what the job does with it. */
  public <K, R> Map<K, List<R>> watch(Map<K, List<R>> result, Function<K, Partition> partitionOf) {
    Map<K, List<R>> watched = new WatchedResult<>(this);
    result.forEach(
        (key, records) -> {
          Partition partition = partitionOf.apply(key);
          if (ranges.containsKey(partition)) {
            watched.put(key, new WatchedRecords<>(partition, records));
          }
        });
    return watched;
  }

  boolean wasTouched(Partition partition) {
    return touched.contains(partition);
  }

  /** Whether the job went on past the last record, and so did not throw on it. */
  boolean wasFinished(Partition partition) {
    return finished.contains(partition);
  }

  /** Whether the job asked how many records there are, but not which partitions have them. */
  boolean wasCounted() {
    return counted && !askedForPartitions;
  }

  /** Whether the job called {@code records(partition)} for a partition of its own. */
  boolean askedForOthers() {
    return askedForOthers;
  }

  @RequiredArgsConstructor
  private static final class WatchedResult<K, V> extends HashMap<K, V> {
    private static final long serialVersionUID = 1L;

    private final transient Trial trial;

    @Override
    public Set<K> keySet() {
      trial.askedForPartitions = true;
      return super.keySet();
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
      V records = super.get(key);
      if (records == null) {
        trial.askedForOthers = true;
      }
      return records;
    }
  }

  @RequiredArgsConstructor
  private final class WatchedRecords<R> extends AbstractList<R> {
    private final Partition partition;
    private final List<R> records;
    private volatile boolean gaveLast;

    @Override
    public R get(int index) {
      touched.add(partition);
      gaveLast = index == records.size() - 1;
      return records.get(index);
    }

    /** A loop asks for it once more after its last turn. */
    @Override
    public int size() {
      counted = true;
      if (gaveLast) {
        finished.add(partition);
      }
      return records.size();
    }
  }
}
