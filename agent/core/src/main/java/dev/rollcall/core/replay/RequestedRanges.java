package dev.rollcall.core.replay;

import dev.rollcall.boot.settings.NamedRange;
import dev.rollcall.boot.settings.RangeList;
import dev.rollcall.core.partitions.OffsetsByTime;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Turns the ranges that one setting names into offsets of one topic, or refuses them. */
@RequiredArgsConstructor
final class RequestedRanges {
  private final String setting;
  final RangeList list;

  /** Only an answer from this step on can show a range to lie beyond the log. */
  private final long step;

  /** A range that was refused stays so, though the log grows into it. */
  private final Map<NamedRange, String> refused = new LinkedHashMap<>();

  private final Map<NamedRange, Map<Integer, OffsetRange>> found = new HashMap<>();
  private final Map<Long, OffsetsByTime> byTime = new HashMap<>();

  /** The partitions in which a range of times may begin before the log does. */
  final Set<Integer> mayBeCut = new TreeSet<>();

  /** Whether some range was left out of the last result, since an answer is still to come. */
  @Getter private boolean isOpen;

  void foundByTime(Request.FindByTime search, Map<Partition, Long> offsets) {
    byTime.values().forEach(each -> each.answered(search, offsets));
  }

  void forgetRequests() {
    byTime.values().forEach(OffsetsByTime::forgetRequests);
  }

  /** The offsets in the partitions that this reader has. */
  TopicRanges resolve(TopicView topic, TopicInfo known, Decision decision) {
    TopicRanges all = new TopicRanges();
    isOpen = false;
    for (NamedRange named : list.ranges()) {
      if (named.topic().equals(topic.name()) && !refused.containsKey(named)) {
        Set<Integer> numbers =
            new TreeSet<>(
                topic.type().takesDetours() ? topic.held().keySet() : known.bounds.keySet());
        numbers.removeIf(
            number ->
                number >= known.count()
                    || (named.partition() != NamedRange.ALL && number != named.partition()));
        Map<Integer, OffsetRange> ranges = found.computeIfAbsent(named, any -> new TreeMap<>());
        ranges.keySet().retainAll(numbers);
        numbers.removeAll(ranges.keySet());
        if (!known.bounds.keySet().containsAll(numbers)) {
          decision.retry();
        } else if (named.isByTime()) {
          ranges.putAll(timesOf(topic, named, numbers, decision));
        } else if (!numbers.isEmpty()) {
          offsetsOf(topic, known, named, decision)
              .ifPresent(range -> ranges.put(named.partition(), range));
        }
        if (!refused.containsKey(named)) {
          ranges.forEach(all::add);
        }
      }
    }
    refused.forEach(
        (named, why) -> decision.conditions.add(ReplayFindings.refused(setting, named, why)));
    return all;
  }

  private Optional<OffsetRange> offsetsOf(
      TopicView topic, TopicInfo known, NamedRange named, Decision decision) {
    long end = Objects.requireNonNull(topic.log(named.partition())).end();
    if (named.last() < end) {
      return Optional.of(new OffsetRange(named.first(), named.last() + 1));
    }
    if (known.step < step) {
      isOpen = true;
      decision.needAnswer(topic.reader(), step, false);
    } else {
      refused.put(named, "it lies beyond the log, which ends before offset " + end);
    }
    return Optional.empty();
  }

  private Map<Integer, OffsetRange> timesOf(
      TopicView topic, NamedRange named, Set<Integer> numbers, Decision decision) {
    Map<Integer, OffsetRange> ranges = new TreeMap<>();
    if (named.last() >= topic.reader().now()) {
      refused.put(named, "it ends in the future");
      return ranges;
    }
    numbers.removeIf(number -> Objects.requireNonNull(topic.log(number)).waitingFrom(0) == 0);
    OffsetsByTime firsts = search(topic, numbers, named.first(), decision);
    OffsetsByTime ends = search(topic, numbers, named.last() + 1, decision);
    if (!numbers.stream().allMatch(number -> firsts.has(number) && ends.has(number))) {
      isOpen = true;
      return ranges;
    }
    for (int number : numbers) {
      Long from = firsts.of(number);
      Long until = ends.of(number);
      if (from == null || until == null) {
        refused.put(
            named,
            "Rollcall could find no record by its timestamp in partition "
                + number
                + ". Name offsets instead");
        return new TreeMap<>();
      }
      ranges.put(number, new OffsetRange(from, until));
      if (from > 0 && from <= Objects.requireNonNull(topic.log(number)).start()) {
        mayBeCut.add(number);
      }
    }
    return ranges;
  }

  private OffsetsByTime search(
      TopicView topic, Set<Integer> numbers, long time, Decision decision) {
    OffsetsByTime found = byTime.computeIfAbsent(time, any -> new OffsetsByTime());
    Set<Integer> lacking = new TreeSet<>(numbers);
    lacking.removeIf(found::has);
    found.search(topic, lacking, Collections.emptyMap(), time).ifPresent(decision.requests::add);
    return found;
  }
}
