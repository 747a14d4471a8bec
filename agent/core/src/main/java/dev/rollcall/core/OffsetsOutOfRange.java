package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.core.rules.ExpiryRules;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds offsets that lie outside the log, and moves up those that it may. A reader moves on while
 * the cluster is asked, so a position counts as expired only if it is up to date, and as beyond the
 * end only if it was known before the question.
 */
final class OffsetsOutOfRange {
  /** Where partitions start that were judged by the latest answer, or are still to be moved up. */
  final Map<Integer, Long> starts = new TreeMap<>();

  private final TopicState topic;
  private final Set<Integer> planned = new HashSet<>();

  /** A member may be reset and commit anew before the answer that follows its assignment. */
  private final Map<Integer, Long> expiredAtStart = new HashMap<>();

  private boolean answeredBefore;
  private long beyondSince = Decision.NEVER;
  private boolean unconfirmed;

  OffsetsOutOfRange(TopicState topic) {
    this.topic = topic;
  }

  /** An offset that the reader has since been served was in the log. */
  void startsAt(int number, HeldPartition partition, @Nullable Long given, boolean isNew) {
    boolean atLogStart =
        given == null ? !topic.reader.spec.resetSkips : given == SeekTarget.LOG_START;
    if (isNew && atLogStart && partition.firstOfGroup) {
      // What retention has taken from a new partition was never read.
      topic.account.expect(number, partition, 0);
    }
    Long expired = expiredAtStart.remove(number);
    Long offset =
        expired != null && partition.choice == null && partition.entered ? expired : given;
    if (offset != null && offset >= 0) {
      topic.account.startsAt(number, partition, offset);
      if (partition.entry() > offset) {
        starts.put(number, offset);
      }
    }
  }

  boolean wantsFirstCommits() {
    return !answeredBefore && topic.readerType().subscribes();
  }

  void answered(TopicInfo answer) {
    if (wantsFirstCommits()) {
      for (PartitionState state : ExpiryRules.below(answer.states(answer.commits))) {
        expiredAtStart.put(state.partition().number(), state.bounds().start() - state.expired());
      }
    }
    answeredBefore = true;
    starts.keySet().retainAll(planned);
  }

  boolean isUnconfirmed() {
    return unconfirmed;
  }

  void decide(Decision decision, TopicInfo known) {
    starts.keySet().retainAll(topic.held.keySet());
    List<Finding> findings = new ArrayList<>();
    List<PartitionState> left = moveUp(decision, known);
    if (!left.isEmpty()) {
      findings.add(ExpiryRules.belowStart(topic.name, left));
    }
    List<PartitionState> beyond = beyond(decision, known);
    if (!beyond.isEmpty()) {
      findings.add(ExpiryRules.beyondEnd(topic.name, beyond));
    }
    Set<Integer> absent = new TreeSet<>();
    topic
        .held
        .tailMap(known.count())
        .forEach(
            (number, partition) -> {
              if (partition.assignedStep <= known.step) {
                absent.add(number);
              }
            });
    if (!absent.isEmpty() && !topic.readerType().subscribes()) {
      findings.add(ExpiryRules.absent(topic.name, absent, known.count()));
    }
    topic.reader.findings.set(topic.scope("range"), findings);

    topic.changes.expired(left, false);
  }

  /** Plans to move up what may be moved, and returns the rest. */
  private List<PartitionState> moveUp(Decision decision, TopicInfo known) {
    boolean inBatches = topic.readerType().readsInBatches();
    GivenRanges ranges = topic.reader.ranges;
    boolean mayChange =
        decision.settings.repairs() && (topic.readerType().isChangeable() || ranges.mayBeMoved());
    List<PartitionState> left = new ArrayList<>();
    planned.clear();
    Map<Integer, Long> offsets = inBatches ? topic.positions() : new TreeMap<>();
    offsets.putAll(starts);
    offsets.putAll(ranges.judge(topic, known));
    for (PartitionState state : ExpiryRules.below(known.states(offsets))) {
      HeldPartition partition = Objects.requireNonNull(topic.held.get(state.partition().number()));
      // A reader that has gone on has been reset, or has made the batch that will fail.
      boolean before = partition.position == null || partition.position < state.bounds().start();
      boolean inTime = before && (inBatches || !partition.entered);
      if (!partition.isSettled() || decision.status.moves.containsKey(state.partition())) {
        decision.unfinished = true;
      } else if (mayChange
          && inTime
          && (decision.settings.skipsExpired() || partition.phase == Phase.CATCHING_UP)) {
        StartOffset start =
            StartOffset.afterExpiry(state.bounds(), state.bounds().start() - state.expired());
        decision.status.moves.put(
            state.partition(),
            new AssignmentChange(AssignmentChange.Kind.SKIP, start, Reason.NAMED));
        planned.add(state.partition().number());
      } else {
        left.add(state);
      }
    }
    return left;
  }

  /** A new leader's end may trail for a moment, so a running reader's position gets two looks. */
  private List<PartitionState> beyond(Decision decision, TopicInfo known) {
    Map<Integer, Long> offsets = new TreeMap<>(starts);
    offsets.putAll(topic.reader.ranges.ends(known));
    topic.held.forEach(
        (number, partition) -> {
          if (partition.earlierPosition != null && partition.position != null) {
            offsets.putIfAbsent(number, Math.min(partition.earlierPosition, partition.position));
          }
        });
    List<PartitionState> beyond = ExpiryRules.beyond(known.states(offsets));
    boolean atStart =
        beyond.stream().anyMatch(state -> starts.containsKey(state.partition().number()));
    long since = atStart ? known.askedAt - TopicState.CONFIRM_MILLIS : known.askedAt;
    beyondSince = beyond.isEmpty() ? Decision.NEVER : Math.min(beyondSince, since);
    unconfirmed = !beyond.isEmpty() && known.askedAt - beyondSince < TopicState.CONFIRM_MILLIS;
    if (unconfirmed) {
      decision.retry();
      return Collections.emptyList();
    }
    return beyond;
  }
}
