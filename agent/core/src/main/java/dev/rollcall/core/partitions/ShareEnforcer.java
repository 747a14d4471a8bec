package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Keeps a reader to its share of one topic, and tells what it has read outside it. */
public final class ShareEnforcer {
  private static final OffsetRange NOTHING = new OffsetRange(0, 0);

  /** Where each withheld partition goes on, should a later setting give it back. */
  @Getter private final Map<Integer, Long> withheldAt = new TreeMap<>();

  /** Those that it no longer reads, each with the offsets in its unfinished batches. */
  private final Map<Integer, OffsetRange> givenUp = new TreeMap<>();

  private final Set<Integer> ofLastRun = new HashSet<>();

  /** The notices of what the share has cost the job, and the partitions concerned. */
  public static final class Cost {
    public final Decision decision = new Decision();

    /** The ledger entry no longer speaks for them. */
    public final Set<Integer> givenUp = new TreeSet<>();
  }

  public void recall(LedgerEntry entry) {
    ofLastRun.addAll(entry.own().keySet());
    ofLastRun.addAll(entry.added().keySet());
  }

  /** Plans to withhold what lies outside the share. It needs no answer from the cluster. */
  public Decision decide(TopicView topic, boolean overdue) {
    Decision decision = new Decision();
    givenUp.keySet().removeIf(topic.held()::containsKey);
    withheldAt.keySet().removeIf(topic.held()::containsKey);
    Share share = topic.share();
    if (share == null) {
      return decision;
    }
    Set<Integer> outside = new TreeSet<>(topic.held().keySet());
    outside.removeIf(share::contains);
    Optional.ofNullable(obstacle(topic, share, outside, overdue))
        .ifPresent(decision.conditions::add);
    decision.unfinished = !outside.isEmpty();
    decision.endsOk = !outside.isEmpty();
    if (isEnforced(topic)) {
      AssignmentChange move =
          new AssignmentChange(
              AssignmentChange.Kind.WITHHOLD, StartOffset.afterProcessed(0), Reason.NAMED);
      outside.forEach(number -> decision.moves.put(topic.partition(number), move));
    }
    return decision;
  }

  /** The reader is about to stop reading a partition, at this position if it had one. */
  public Decision withheld(TopicView topic, int number, @Nullable Long position) {
    Decision decision = new Decision();
    PartitionView partition = topic.held(number);
    boolean inBatches =
        topic.type().readsInBatches() && (partition.isAdded() || partition.passed() > 0);
    givenUp.put(
        number,
        position != null && inBatches ? new OffsetRange(partition.passed(), position) : NOTHING);
    if (position != null) {
      withheldAt.put(number, position);
    }
    if (partition.isAdded()) {
      Stream.of(Code.PARTITIONS_ADDED, Code.CAUGHT_UP, Code.STORE_DROPS_PARTITION)
          .forEach(undone -> decision.retracted.add(Finding.keyOf(undone, topic.name())));
    }
    return decision;
  }

  public Cost cost(TopicView topic, OffsetTracker history) {
    Cost cost = new Cost();
    Share share = topic.share();
    if (share == null || !isEnforced(topic)) {
      return cost;
    }
    ofLastRun.stream()
        .filter(number -> !share.contains(number) && !topic.held().containsKey(number))
        .forEach(number -> givenUp.putIfAbsent(number, NOTHING));
    givenUp.keySet().stream().filter(number -> !share.contains(number)).forEach(cost.givenUp::add);
    TopicRanges read = new TopicRanges();
    cost.givenUp.forEach(
        number ->
            read.put(
                number,
                history
                    .of(OffsetOutcome.PROCESSED, number)
                    .plus(givenUp.getOrDefault(number, NOTHING))));
    cost.decision.retracted.add(Finding.keyOf(Code.PARTITIONS_WITHHELD, topic.name()));
    if (!cost.givenUp.isEmpty()) {
      cost.decision.notices.add(ShareFindings.withheld(share, cost.givenUp));
    }
    if (!read.isEmpty()) {
      cost.decision.notices.add(ShareFindings.doubled(topic.name(), read));
    }
    return cost;
  }

  /** The topic is in {@code rollcall.exclude}, which ends the checks and undoes no change. */
  public static Decision excluded(TopicView topic) {
    Decision decision = new Decision();
    Set<Integer> withheld = topic.withheld().keySet();
    Set<Integer> own = new TreeSet<>(withheld);
    Set<Integer> added = new TreeSet<>();
    topic.held().forEach((number, partition) -> (partition.isAdded() ? added : own).add(number));
    decision.conditions.add(ShareFindings.excluded(topic.name()));
    if (!added.isEmpty() || !withheld.isEmpty()) {
      decision.conditions.add(ShareFindings.notUndone(topic.name(), own, added, withheld));
    }
    return decision;
  }

  /** Why the reader is not kept to its share, or null. */
  private static @Nullable Finding obstacle(
      TopicView topic, Share share, Set<Integer> outside, boolean overdue) {
    if (topic.type().subscribes()) {
      return ShareFindings.subscribes(topic.name());
    }
    if (outside.isEmpty()) {
      TopicInfo known = topic.known();
      return known != null && share.among(known.count()).isEmpty()
          ? ShareFindings.empty(share, known.count())
          : null;
    }
    if (!isPossible(topic)) {
      return ShareFindings.cannotNarrow(share, outside);
    }
    if (!topic.settings().repairs()) {
      return ShareFindings.onlyReported(share, outside);
    }
    return overdue ? ShareFindings.notYetNarrowed(share, outside) : null;
  }

  private static boolean isEnforced(TopicView topic) {
    return isPossible(topic) && topic.settings().repairs();
  }

  private static boolean isPossible(TopicView topic) {
    Caller caller = topic.spec().caller();
    return topic.type().canBeNarrowed()
        && caller != Caller.SELF_DISCOVERING
        && caller != Caller.FIXED_LIST_LIBRARY;
  }
}
