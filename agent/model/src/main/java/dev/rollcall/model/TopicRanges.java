package dev.rollcall.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import lombok.EqualsAndHashCode;

/** Some offsets of one topic, by partition. A partition without any is not listed. */
@EqualsAndHashCode
public final class TopicRanges {
  private final SortedMap<Integer, Ranges> byPartition = new TreeMap<>();

  public static TopicRanges from(Map<Integer, OffsetRange> oneEach) {
    TopicRanges all = new TopicRanges();
    oneEach.forEach(all::add);
    return all;
  }

  /** The inverse of {@link #rows}. */
  public static TopicRanges fromRows(List<List<Long>> rows) {
    TopicRanges all = new TopicRanges();
    rows.forEach(row -> all.add(row.get(0).intValue(), new OffsetRange(row.get(1), row.get(2))));
    return all;
  }

  public Ranges of(int partition) {
    return byPartition.getOrDefault(partition, Ranges.NONE);
  }

  /** In rising order. */
  public Set<Integer> partitions() {
    return Collections.unmodifiableSet(byPartition.keySet());
  }

  public boolean isEmpty() {
    return byPartition.isEmpty();
  }

  /** How many offsets it holds. */
  public long size() {
    return byPartition.values().stream().mapToLong(Ranges::size).sum();
  }

  public void put(int partition, Ranges ranges) {
    if (ranges.isEmpty()) {
      byPartition.remove(partition);
    } else {
      byPartition.put(partition, ranges);
    }
  }

  public void add(int partition, OffsetRange range) {
    put(partition, of(partition).plus(range));
  }

  public void clear() {
    byPartition.clear();
  }

  public void forEach(BiConsumer<Integer, Ranges> action) {
    byPartition.forEach(action);
  }

  public void forEachRange(BiConsumer<Integer, OffsetRange> action) {
    forEach((partition, ranges) -> ranges.list().forEach(range -> action.accept(partition, range)));
  }

  public TopicRanges copy() {
    return map((partition, same) -> same);
  }

  /** A copy, with each partition's ranges changed. */
  public TopicRanges map(BiFunction<Integer, Ranges, Ranges> change) {
    TopicRanges changed = new TopicRanges();
    forEach((partition, ranges) -> changed.put(partition, change.apply(partition, ranges)));
    return changed;
  }

  /**
   * As JSON holds them: the partition, the first offset, and the first that is not in the range.
   */
  public List<List<Long>> rows() {
    List<List<Long>> rows = new ArrayList<>();
    forEachRange(
        (partition, range) ->
            rows.add(Arrays.asList((long) partition, range.from(), range.until())));
    return rows;
  }

  /** Such as {@code 10 to 19 in partition 2}, for each range. */
  public List<String> phrases() {
    List<String> phrases = new ArrayList<>();
    forEachRange((partition, range) -> phrases.add(range + " in partition " + partition));
    return phrases;
  }

  @Override
  public String toString() {
    return byPartition.toString();
  }
}
