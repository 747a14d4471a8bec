package dev.rollcall.store.ledger;

import dev.rollcall.model.Boundary;
import dev.rollcall.model.Detour;
import dev.rollcall.model.Detours;
import dev.rollcall.model.LogCut;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes partitions as runs of neighbours, so that only a run's first number takes space. */
final class Runs {
  private static final int MAX_NUMBERS = 1_000_000;

  private Runs() {}

  /** {@code 0:25,31 7:4} gives partition 0 the offset 25, 1 has 31, and 7 has 4. */
  static String ofOffsets(SortedMap<Integer, Long> offsets) {
    StringBuilder text = new StringBuilder();
    long expected = Long.MIN_VALUE;
    for (Map.Entry<Integer, Long> offset : offsets.entrySet()) {
      int partition = offset.getKey();
      if (partition == expected) {
        text.append(',');
      } else {
        text.append(text.length() == 0 ? "" : " ").append(partition).append(':');
      }
      text.append(offset.getValue().longValue());
      expected = partition + 1L;
    }
    return text.toString();
  }

  static SortedMap<Integer, Long> toOffsets(String text) {
    SortedMap<Integer, Long> offsets = new TreeMap<>();
    for (String run : runsIn(text)) {
      int colon = run.indexOf(':');
      int partition = Integer.parseInt(run.substring(0, colon));
      for (String offset : run.substring(colon + 1).split(",", -1)) {
        offsets.put(partition++, Long.parseLong(offset));
      }
    }
    return offsets;
  }

  /** {@code 2..5 8..8}. */
  static String ofNumbers(SortedSet<Integer> numbers) {
    StringJoiner text = new StringJoiner(" ");
    List<Integer> sorted = new ArrayList<>(numbers);
    int first = 0;
    for (int next = 1; next <= sorted.size(); next++) {
      if (next == sorted.size() || sorted.get(next) != sorted.get(next - 1) + 1) {
        text.add(sorted.get(first) + ".." + sorted.get(next - 1));
        first = next;
      }
    }
    return text.toString();
  }

  static SortedSet<Integer> toNumbers(String text) {
    NavigableSet<Integer> numbers = new TreeSet<>();
    long total = 0;
    for (String run : runsIn(text)) {
      int dots = run.indexOf("..");
      int first = Integer.parseInt(run.substring(0, dots));
      int last = Integer.parseInt(run.substring(dots + 2));
      total += last + 1L - first;
      if (last < first || total > MAX_NUMBERS) {
        throw new IllegalArgumentException("no topic has the partitions " + run);
      }
      IntStream.rangeClosed(first, last).forEach(numbers::add);
    }
    return numbers;
  }

  /** {@code 0:5-25,30-31 3:0-9}. The second offset of a range is the first that is not in it. */
  static String ofRanges(TopicRanges byPartition) {
    StringJoiner text = new StringJoiner(" ");
    byPartition.forEach((partition, ranges) -> text.add(partition + ":" + ofList(ranges)));
    return text.toString();
  }

  static TopicRanges toRanges(String text) {
    TopicRanges byPartition = new TopicRanges();
    for (String run : runsIn(text)) {
      int colon = run.indexOf(':');
      Ranges ranges = toList(run.substring(colon + 1));
      if (colon == run.length() - 1) {
        throw new IllegalArgumentException("no range in " + run);
      }
      byPartition.put(Integer.parseInt(run.substring(0, colon)), ranges);
    }
    return byPartition;
  }

  /**
   * {@code 2:7/10-20>90,20-30>95/20-30//41}: serial, slices and live offsets, tried, given up,
   * request.
   */
  static String ofDetours(SortedMap<Integer, Detours> byPartition) {
    StringJoiner text = new StringJoiner(" ");
    byPartition.forEach(
        (partition, detours) -> {
          String taken =
              detours.taken().stream()
                  .map(each -> ofRange(each.slice()) + ">" + each.live())
                  .collect(Collectors.joining(","));
          text.add(
              partition
                  + ":"
                  + detours.serial()
                  + "/"
                  + taken
                  + "/"
                  + ofList(detours.tried())
                  + "/"
                  + ofList(detours.givenUp())
                  + "/"
                  + detours.request());
        });
    return text.toString();
  }

  static Map<Integer, Detours> toDetours(String text) {
    Map<Integer, Detours> byPartition = new TreeMap<>();
    for (String run : runsIn(text)) {
      String[] parts = run.split("[:/]", -1);
      Detours detours =
          new Detours(
              Long.parseLong(parts[1]),
              Collections.emptyList(),
              toList(parts[3]),
              toList(parts[4]),
              Integer.parseInt(parts[5]));
      for (String each : itemsIn(parts[2])) {
        String[] halves = each.split(">", 2);
        detours = detours.plus(new Detour(toRange(halves[0]), Long.parseLong(halves[1])));
      }
      byPartition.put(Integer.parseInt(parts[0]), detours);
    }
    return byPartition;
  }

  /** {@code 0:25,31/2:4,9}: the own offsets, and then the added ones. */
  static String ofBoundary(Boundary boundary) {
    return ofOffsets(boundary.own()) + "/" + ofOffsets(boundary.added());
  }

  static String ofBoundaries(List<Boundary> boundaries) {
    return boundaries.stream().map(Runs::ofBoundary).collect(Collectors.joining(";"));
  }

  static List<Boundary> toBoundaries(String text) {
    List<Boundary> boundaries = new ArrayList<>();
    for (String boundary : text.isEmpty() ? new String[0] : text.split(";", -1)) {
      String[] halves = boundary.split("/", 2);
      boundaries.add(new Boundary(toOffsets(halves[0]), toOffsets(halves[1])));
    }
    return boundaries;
  }

  /** {@code 0:25+5+60 1:31+0+0.}: what is in flight and queued, and a full stop if it is final. */
  static String ofPositions(SortedMap<Integer, Position> positions) {
    StringJoiner text = new StringJoiner(" ");
    positions.forEach(
        (partition, at) ->
            text.add(
                partition
                    + ":"
                    + at.offset()
                    + "+"
                    + (at.inFlightUntil() - at.offset())
                    + "+"
                    + (at.queuedUntil() - at.inFlightUntil())
                    + (at.isFinal() ? "." : "")));
    return text.toString();
  }

  static Map<Integer, Position> toPositions(String text) {
    Map<Integer, Position> positions = new TreeMap<>();
    for (String run : runsIn(text)) {
      String[] parts = run.split("[:+.]", -1);
      long offset = Long.parseLong(parts[1]);
      long inFlightUntil = offset + Long.parseLong(parts[2]);
      positions.put(
          Integer.parseInt(parts[0]),
          new Position(
              offset, inFlightUntil, inFlightUntil + Long.parseLong(parts[3]), run.endsWith(".")));
    }
    return positions;
  }

  /** {@code 0:25@1772359500000}. */
  static String ofCuts(SortedMap<Integer, LogCut> cuts) {
    StringJoiner text = new StringJoiner(" ");
    cuts.forEach(
        (partition, cut) -> text.add(partition + ":" + cut.offset() + "@" + cut.foundAt()));
    return text.toString();
  }

  static Map<Integer, LogCut> toCuts(String text) {
    Map<Integer, LogCut> cuts = new TreeMap<>();
    for (String run : runsIn(text)) {
      String[] parts = run.split("[:@]", -1);
      cuts.put(
          Integer.parseInt(parts[0]),
          new LogCut(Long.parseLong(parts[1]), Long.parseLong(parts[2])));
    }
    return cuts;
  }

  private static String[] runsIn(String text) {
    return text.isEmpty() ? new String[0] : text.split(" ", -1);
  }

  private static String ofList(Ranges ranges) {
    return ranges.list().stream().map(Runs::ofRange).collect(Collectors.joining(","));
  }

  private static Ranges toList(String text) {
    Ranges ranges = Ranges.NONE;
    for (String range : itemsIn(text)) {
      ranges = ranges.plus(toRange(range)).joined();
    }
    return ranges;
  }

  private static String ofRange(OffsetRange range) {
    return range.from() + "-" + range.until();
  }

  private static OffsetRange toRange(String text) {
    String[] ends = text.split("-", 2);
    return new OffsetRange(Long.parseLong(ends[0]), Long.parseLong(ends[1]));
  }

  private static String[] itemsIn(String text) {
    return text.isEmpty() ? new String[0] : text.split(",", -1);
  }
}
