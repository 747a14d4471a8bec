package dev.rollcall.core;

import dev.rollcall.core.rules.GapRules;
import dev.rollcall.core.rules.GapSupport;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What bounded looks into one topic's logs have shown of gaps in their offsets. */
final class LogSamples {
  private final TopicState topic;
  private final Map<Integer, LogSample> samples = new TreeMap<>();

  private final Map<Partition, Long> wanted = new HashMap<>();
  private final Set<Integer> asked = new HashSet<>();

  LogSamples(TopicState topic) {
    this.topic = topic;
  }

  boolean areOut() {
    return !asked.isEmpty();
  }

  /** A partition that could not be looked at is not tried again and again. */
  void answered(Map<Integer, LogSample> answer) {
    asked.forEach(number -> samples.put(number, answer.getOrDefault(number, LogSample.UNKNOWN)));
    asked.clear();
  }

  /**
   * Whether starting these partitions could fail the reader. Null until that has been looked at.
   */
  @Nullable Boolean gapsWouldFail(TopicInfo known, Collection<Integer> numbers) {
    GapSupport support = topic.reader.spec.gaps;
    TopicLimits limits = topic.limits();
    if (support == null || limits == null) {
      return support == null ? Boolean.FALSE : null;
    }
    if (!have(known, numbers, topic.progress::earlierOffset)) {
      return null;
    }
    return numbers.stream()
        .anyMatch(
            number ->
                GapRules.risk(support, limits.cleanup(), of(number)) == GapRules.Risk.CAN_FAIL);
  }

  /** What the user can do about gaps in these partitions. */
  @Nullable String gapFix(Collection<Integer> numbers) {
    GapSupport support = topic.reader.spec.gaps;
    boolean transactional = numbers.stream().anyMatch(number -> of(number).transactional());
    return support == null || topic.reader.spec.offline
        ? null
        : GapRules.fix(support, transactional);
  }

  /** A batch that ends inside a gap still gives the next record, so a pace would repeat it. */
  boolean forbidPace(int number) {
    TopicLimits limits = topic.limits();
    return topic.reader.spec.gaps == GapSupport.ON
        && (limits == null
            || limits.cleanup() != Cleanup.NOT_COMPACTED
            || of(number).gaps() == LogSample.Gaps.FOUND);
  }

  /** Whether gaps can be ruled out no further than the look went. */
  boolean mayHideGaps() {
    GapSupport support = topic.reader.spec.gaps;
    TopicLimits limits = topic.limits();
    return support != null
        && support != GapSupport.ON
        && limits != null
        && limits.cleanup() == Cleanup.UNKNOWN;
  }

  /** Whether each of these that has records has a sample. */
  private boolean have(
      TopicInfo known, Collection<Integer> numbers, Function<Integer, @Nullable Long> from) {
    boolean all = true;
    for (int number : topic.reader.spec.offline ? Collections.<Integer>emptySet() : numbers) {
      Bounds log = known.bounds.get(number);
      if (log != null && log.waitingFrom(0) > 0 && !samples.containsKey(number)) {
        all = false;
        Long offset = from.apply(number);
        if (!areOut()) {
          wanted.put(
              new Partition(topic.name, number),
              Math.min(log.end(), offset == null ? log.start() : offset));
        }
      }
    }
    return all;
  }

  LogSample of(int number) {
    return samples.getOrDefault(number, LogSample.UNKNOWN);
  }

  /** Warns of gaps in what the reader holds, and asks for the samples that this pass lacked. */
  void decide(Decision decision, TopicInfo known) {
    GapSupport support = topic.reader.spec.gaps;
    TopicLimits limits = topic.limits();
    if (support != null && limits != null && !topic.reader.spec.offline) {
      decision.unfinished |= !have(known, topic.held.keySet(), topic.positions()::get);
      Map<Integer, LogSample> held = new TreeMap<>(samples);
      held.keySet().retainAll(topic.held.keySet());
      topic.reader.findings.set(
          topic.scope("gaps"),
          GapRules.finding(topic.name, support, limits.cleanup(), held).orElse(null));
    }
    if (!wanted.isEmpty()) {
      wanted.keySet().forEach(partition -> asked.add(partition.number()));
      topic.reader.core.effects.sampleLogs(topic.reader.spec, topic.name, new HashMap<>(wanted));
      wanted.clear();
    }
    decision.sampling |= areOut();
  }
}
