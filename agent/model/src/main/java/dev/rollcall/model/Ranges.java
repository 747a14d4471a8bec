package dev.rollcall.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import lombok.AccessLevel;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** A set of offsets in one partition, as ranges in order. It is immutable, and bounded in size. */
@EqualsAndHashCode
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Ranges {
  public static final Ranges NONE = new Ranges(Collections.emptyList());
  public static final int MAX_RANGES = 32;

  /** None is empty, and no two touch. */
  @Getter private final List<OffsetRange> list;

  public boolean isEmpty() {
    return list.isEmpty();
  }

  public long size() {
    return list.stream().mapToLong(OffsetRange::size).sum();
  }

  public boolean contains(long offset) {
    return list.stream().anyMatch(range -> range.from() <= offset && offset < range.until());
  }

  /** The first offset beyond all of them, or 0. */
  public long until() {
    return list.isEmpty() ? 0 : list.get(list.size() - 1).until();
  }

  public Ranges plus(OffsetRange added) {
    if (added.size() == 0) {
      return this;
    }
    List<OffsetRange> result = new ArrayList<>();
    long from = added.from();
    long until = added.until();
    for (OffsetRange range : list) {
      if (range.until() < added.from() || range.from() > added.until()) {
        result.add(range);
      } else {
        from = Math.min(from, range.from());
        until = Math.max(until, range.until());
      }
    }
    result.add(new OffsetRange(from, until));
    result.sort(Comparator.comparingLong(OffsetRange::from));
    return new Ranges(result);
  }

  public Ranges plus(Ranges added) {
    Ranges all = this;
    for (OffsetRange range : added.list) {
      all = all.plus(range);
    }
    return all;
  }

  public Ranges minus(OffsetRange removed) {
    if (removed.size() == 0
        || isEmpty()
        || removed.from() >= until()
        || removed.until() <= list.get(0).from()) {
      return this;
    }
    List<OffsetRange> result = new ArrayList<>(within(new OffsetRange(0, removed.from())).list);
    result.addAll(within(new OffsetRange(removed.until(), Long.MAX_VALUE)).list);
    return new Ranges(result);
  }

  public Ranges minus(Ranges removed) {
    Ranges left = this;
    for (OffsetRange range : removed.list) {
      left = left.minus(range);
    }
    return left;
  }

  public boolean overlaps(OffsetRange range) {
    return !within(range).isEmpty();
  }

  public Ranges within(OffsetRange bounds) {
    List<OffsetRange> result = new ArrayList<>();
    for (OffsetRange range : list) {
      OffsetRange cut =
          new OffsetRange(
              Math.max(range.from(), bounds.from()), Math.min(range.until(), bounds.until()));
      if (cut.size() > 0) {
        result.add(cut);
      }
    }
    return new Ranges(result);
  }

  /** Bounds it by forgetting the oldest ranges, so that it claims no offset falsely. */
  public Ranges newest() {
    return newest(MAX_RANGES);
  }

  public Ranges newest(int most) {
    return list.size() <= most
        ? this
        : new Ranges(new ArrayList<>(list.subList(list.size() - most, list.size())));
  }

  /** Bounds it by joining the newest ranges, so that it forgets no offset. */
  public Ranges joined() {
    return list.size() <= MAX_RANGES
        ? this
        : plus(new OffsetRange(list.get(MAX_RANGES - 1).from(), list.get(list.size() - 1).until()));
  }

  @Override
  public String toString() {
    return list.toString();
  }
}
