package dev.rollcall.core.partitions;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partitions;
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
public final class LogSamples {
  private final Map<Integer, LogSample> samples = new TreeMap<>();
  private final Set<Integer> asked = new HashSet<>();

  public boolean areOut() {
    return !asked.isEmpty();
  }

  public LogSample of(int number) {
    return samples.getOrDefault(number, LogSample.UNKNOWN);
  }

  public void forgetRequests() {
    asked.clear();
  }

  /** A partition that could not be looked at is not tried again and again. */
  public void answered(Map<Integer, LogSample> answer) {
    asked.forEach(number -> samples.put(number, answer.getOrDefault(number, LogSample.UNKNOWN)));
    asked.clear();
  }

  /**
   * Whether starting these partitions could fail the reader. If null, the decision waits for a
   * look.
   */
  public @Nullable Boolean gapsWouldFail(
      TopicView topic, Collection<Integer> numbers, Decision decision) {
    GapSupport support = topic.spec().gaps();
    TopicLimits limits = topic.limits();
    if (support == null) {
      return Boolean.FALSE;
    }
    Map<Integer, Long> lacking =
        limits == null
            ? Collections.emptyMap()
            : lacking(topic, numbers, topic.progress()::earlierOffset);
    if (limits == null || !lacking.isEmpty()) {
      decision.wantsSamples.putAll(lacking);
      decision.waiting = true;
      return null;
    }
    return numbers.stream()
        .anyMatch(
            number ->
                GapRules.risk(support, limits.cleanup(), of(number)) == GapRules.Risk.CAN_FAIL);
  }

  /**
   * Whether what is known by now shows that this partition's earlier offsets can fail the reader.
   */
  public boolean showGapsToFail(TopicView topic, int number) {
    GapSupport support = topic.spec().gaps();
    TopicLimits limits = topic.limits();
    return support != null
        && limits != null
        && GapRules.risk(support, limits.cleanup(), of(number)) == GapRules.Risk.CAN_FAIL;
  }

  /** What the user can do about gaps in these partitions. */
  public @Nullable String gapFix(TopicView topic, Collection<Integer> numbers) {
    GapSupport support = topic.spec().gaps();
    return support == null || topic.spec().isOffline()
        ? null
        : GapRules.fix(support, areTransactional(numbers));
  }

  public boolean areTransactional(Collection<Integer> numbers) {
    return numbers.stream().anyMatch(number -> of(number).transactional());
  }

  /** A batch that ends inside a gap still gives the next record, so a pace would repeat it. */
  public boolean forbidPace(TopicView topic, int number) {
    TopicLimits limits = topic.limits();
    return topic.spec().gaps() == GapSupport.ON
        && (limits == null
            || limits.cleanup() != Cleanup.NOT_COMPACTED
            || of(number).gaps() == LogSample.Gaps.FOUND);
  }

  /** Whether gaps can be ruled out no further than a look goes. */
  public static boolean mayHideGaps(TopicView topic) {
    GapSupport support = topic.spec().gaps();
    TopicLimits limits = topic.limits();
    return support != null
        && support != GapSupport.ON
        && limits != null
        && limits.cleanup() == Cleanup.UNKNOWN;
  }

  /**
   * Warns of gaps in what the reader holds, and asks for the samples that this or an earlier step
   * lacks.
   */
  public Decision decide(TopicView topic, Map<Integer, Long> wantedEarlier) {
    Decision decision = new Decision();
    Map<Integer, Long> wanted = new HashMap<>(wantedEarlier);
    GapSupport support = topic.spec().gaps();
    TopicLimits limits = topic.limits();
    if (support != null && limits != null && !topic.spec().isOffline()) {
      Map<Integer, Long> lacking = lacking(topic, topic.held().keySet(), topic.positions()::get);
      wanted.putAll(lacking);
      decision.unfinished = !lacking.isEmpty();
      Map<Integer, LogSample> held = new TreeMap<>(samples);
      held.keySet().retainAll(topic.held().keySet());
      GapRules.finding(topic.name(), support, limits.cleanup(), held)
          .ifPresent(decision.conditions::add);
    }
    if (!wanted.isEmpty() && !areOut()) {
      asked.addAll(wanted.keySet());
      decision.requests.add(
          new Request.SampleLogs(topic.spec(), topic.name(), Partitions.of(topic.name(), wanted)));
    }
    return decision;
  }

  /** Those of the partitions that have records and no sample, each with where to look. */
  private Map<Integer, Long> lacking(
      TopicView topic, Collection<Integer> numbers, Function<Integer, @Nullable Long> from) {
    Map<Integer, Long> lacking = new HashMap<>();
    for (int number : numbers) {
      Bounds log = topic.log(number);
      if (log != null
          && log.waitingFrom(0) > 0
          && !samples.containsKey(number)
          && !topic.spec().isOffline()) {
        Long offset = from.apply(number);
        lacking.put(number, Math.min(log.end(), offset == null ? log.start() : offset));
      }
    }
    return lacking;
  }
}
