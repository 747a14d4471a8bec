package dev.rollcall.model;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import lombok.Value;

/** Where a job stood in its own and in the added partitions of one topic, at one moment. */
@Value
public class Boundary {
  SortedMap<Integer, Long> own;

  /** It lacks a partition that had not been processed yet. */
  SortedMap<Integer, Long> added;

  public Boundary(Map<Integer, Long> own, Map<Integer, Long> added) {
    this.own = Collections.unmodifiableSortedMap(new TreeMap<>(own));
    this.added = Collections.unmodifiableSortedMap(new TreeMap<>(added));
  }

  public boolean isAt(Map<Integer, Long> offsets) {
    return offsets.entrySet().containsAll(own.entrySet());
  }

  /** Whether these offsets have reached it in each of its own partitions. */
  public boolean isReachedBy(Map<Integer, Long> offsets) {
    return own.entrySet().stream()
        .allMatch(at -> offsets.getOrDefault(at.getKey(), Long.MIN_VALUE) >= at.getValue());
  }

  /** The same, with no added partition beyond these offsets. */
  public Boundary cappedAt(Map<Integer, Long> offsets) {
    Map<Integer, Long> lower = new TreeMap<>(added);
    lower.keySet().retainAll(offsets.keySet());
    lower.replaceAll((number, offset) -> Math.min(offset, offsets.getOrDefault(number, 0L)));
    return new Boundary(own, lower);
  }

  public Boundary without(Set<Integer> partitions) {
    Map<Integer, Long> ownLeft = new TreeMap<>(own);
    Map<Integer, Long> addedLeft = new TreeMap<>(added);
    ownLeft.keySet().removeAll(partitions);
    addedLeft.keySet().removeAll(partitions);
    return new Boundary(ownLeft, addedLeft);
  }
}
