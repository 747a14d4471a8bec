package dev.rollcall.core.starts;

import dev.rollcall.core.history.ExpiryRules;
import dev.rollcall.core.partitions.GivenRanges;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import lombok.Getter;

/**
 * Finds offsets that lie outside the log, and moves up those that it may. A reader moves on while
 * the cluster is asked, so a position counts as expired only if it is up to date, and as beyond the
 * end only if it was known before the request.
 */
public final class OffsetsOutOfRange {
  /** The partitions that are to be moved up, and whose start must therefore be remembered. */
  @Getter private final Set<Integer> planned = new HashSet<>();

  /** Whether an offset seems to be beyond the end, and a second answer has yet to agree. */
  @Getter private boolean isUnconfirmed;

  private long beyondSince = Decision.NEVER;

  /**
   * Reports or moves up each offset that lies outside its log.
   *
   * @param moving the moves that earlier steps have planned
   * @param awaitsLedger whether the ledger may yet show a start to be a detour's
   * @param losesNothing whether all that was deleted beyond an offset is known to be processed
   */
  public Decision decide(
      TopicView topic,
      TopicInfo known,
      GivenRanges ranges,
      Set<Partition> moving,
      boolean awaitsLedger,
      Predicate<PartitionState> losesNothing) {
    Decision decision = new Decision();
    boolean inCheckpoint = topic.spec().isOffline() && topic.type().checkpointsAdded();
    Map<Integer, Long> starts = new TreeMap<>();
    topic
        .held()
        .forEach(
            (number, partition) ->
                Optional.ofNullable(partition.uncheckedStart())
                    .ifPresent(start -> starts.put(number, start)));

    Map<Integer, Long> offsets =
        topic.type().readsInBatches() ? topic.positions() : new TreeMap<>();
    offsets.putAll(starts);
    offsets.putAll(ranges.expiredStarts(topic, known));
    List<PartitionState> below = new ArrayList<>(ExpiryRules.below(known.states(offsets)));
    // A consumer's commit may lie before a deleted marker, and its reset then does no harm.
    below.removeIf(
        state ->
            !topic.type().readsInBatches()
                && !topic.type().readsRanges()
                && !topic.spec().resetSkips
                && losesNothing.test(state));
    moveUp(topic, below, moving, decision);
    if (awaitsLedger && !decision.expired.isEmpty()) {
      decision.expired.clear();
      decision.unfinished = true;
    }
    if (!decision.expired.isEmpty()) {
      decision.conditions.add(ExpiryRules.belowStart(topic.name(), decision.expired, inCheckpoint));
    }

    List<PartitionState> beyond = beyond(topic, known, starts, ranges.ends(known));
    if (isUnconfirmed) {
      decision.retry();
    } else if (!beyond.isEmpty()) {
      decision.conditions.add(ExpiryRules.beyondEnd(topic.name(), beyond, inCheckpoint));
    }

    Set<Integer> absent = new TreeSet<>(topic.held().tailMap(known.count()).keySet());
    absent.removeIf(number -> topic.held(number).assignedStep() > known.step);
    if (!absent.isEmpty() && !topic.type().subscribes()) {
      decision.conditions.add(
          ExpiryRules.absent(topic.name(), absent, known.count(), inCheckpoint));
    }
    return decision;
  }

  /** Plans to move up what may be moved. The rest has expired under the job. */
  private void moveUp(
      TopicView topic, List<PartitionState> below, Set<Partition> moving, Decision decision) {
    boolean mayChange =
        topic.settings().repairs()
            && (topic.type().isChangeable() || topic.reader().waitsWithRanges());
    planned.clear();
    for (PartitionState state : below) {
      PartitionView partition = topic.held(state.partition().number());
      // A reader that has gone on has been reset, or has made the batch that will fail.
      boolean inTime =
          !partition.isBeyond(state.bounds().start() - 1)
              && (topic.type().readsInBatches() || !partition.wasEntered());
      if (!partition.isSettled() || moving.contains(state.partition())) {
        decision.unfinished = true;
      } else if (mayChange
          && inTime
          && (topic.settings().skipsExpired() || partition.phase() == Phase.CATCHING_UP)) {
        StartOffset start = StartOffset.afterExpiry(state.bounds(), state.expiredRange().from());
        decision.moves.put(
            state.partition(),
            new AssignmentChange(AssignmentChange.Kind.SKIP, start, Reason.NAMED));
        planned.add(state.partition().number());
      } else {
        decision.expired.add(state);
      }
    }
  }

  /** A new leader's end may trail for a moment, so a running reader's position gets two looks. */
  private List<PartitionState> beyond(
      TopicView topic, TopicInfo known, Map<Integer, Long> starts, Map<Integer, Long> rangeEnds) {
    Map<Integer, Long> offsets = new TreeMap<>(starts);
    offsets.putAll(rangeEnds);
    topic
        .held()
        .forEach(
            (number, partition) -> {
              Long earlier = partition.earlierPosition();
              Long position = partition.position();
              if (earlier != null && position != null) {
                offsets.putIfAbsent(number, Math.min(earlier, position));
              }
            });
    List<PartitionState> beyond = ExpiryRules.beyond(known.states(offsets));
    boolean atStart =
        beyond.stream().anyMatch(state -> starts.containsKey(state.partition().number()));
    long since = atStart ? known.askedAt - TopicInfo.CONFIRM_MILLIS : known.askedAt;
    beyondSince = beyond.isEmpty() ? Decision.NEVER : Math.min(beyondSince, since);
    isUnconfirmed = !beyond.isEmpty() && known.askedAt - beyondSince < TopicInfo.CONFIRM_MILLIS;
    return beyond;
  }
}
