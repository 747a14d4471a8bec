package dev.rollcall.core;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.rules.Caller;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.ShareFindings;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Keeps a reader to its share of one topic, and tells what it has read outside it. */
@RequiredArgsConstructor
final class ShareEnforcer {
  private static final OffsetRange NOTHING = new OffsetRange(0, 0);

  /** The partitions that the job supplies, and does not get. */
  final Map<Integer, HeldPartition> withheld = new TreeMap<>();

  /** Where each goes on, should a later setting give it back. */
  final Map<Integer, Long> leftAt = new TreeMap<>();

  private final TopicState topic;

  /** Those that it no longer reads, each with the offsets in its unfinished batches. */
  private final Map<Integer, OffsetRange> givenUp = new TreeMap<>();

  private final Set<Integer> ofLastRun = new HashSet<>();

  /** All that the reader holds or was kept from, which shows how the job chooses its starts. */
  Map<Integer, HeldPartition> known() {
    Map<Integer, HeldPartition> all = new HashMap<>(withheld);
    all.putAll(topic.held);
    return all;
  }

  boolean hasNone() {
    return topic.held.isEmpty() && withheld.isEmpty();
  }

  void revoked(Set<Integer> numbers) {
    withheld.keySet().removeAll(numbers);
  }

  void recall(LedgerEntry entry) {
    ofLastRun.addAll(entry.own().keySet());
    ofLastRun.addAll(entry.added().keySet());
  }

  /**
   * Returns whether partitions are about to be withheld. Nothing else is judged until then, since
   * their offsets may be long out of date. It needs no answer from the cluster.
   */
  boolean decide(Decision decision, boolean overdue) {
    withheld.keySet().removeIf(topic.held::containsKey);
    givenUp.keySet().removeIf(topic.held::containsKey);
    leftAt.keySet().removeIf(topic.held::containsKey);
    Share share = decision.settings.shareOf(topic.name);
    Set<Integer> outside = new TreeSet<>();
    Finding obstacle = null;
    if (share != null) {
      topic.held.keySet().stream().filter(number -> !share.contains(number)).forEach(outside::add);
      obstacle = obstacle(decision, share, outside, overdue);
    }
    topic.reader.findings.set(topic.scope("share"), obstacle);
    report();
    if (outside.isEmpty()) {
      return false;
    }
    decision.unfinished = true;
    topic.reader.findings.clear(Verdict.OK);
    if (!isPossible() || !decision.settings.repairs()) {
      return false;
    }
    AssignmentChange move =
        new AssignmentChange(
            AssignmentChange.Kind.WITHHOLD, StartOffset.afterProcessed(0), Reason.NAMED);
    outside.forEach(number -> decision.status.moves.put(new Partition(topic.name, number), move));
    return true;
  }

  /** The reader has stopped reading a partition, at this position if it had one. */
  void applied(int number, HeldPartition partition, @Nullable Long position) {
    boolean inBatches =
        topic.readerType().readsInBatches() && (partition.added || partition.passed > 0);
    givenUp.put(
        number,
        position != null && inBatches ? new OffsetRange(partition.passed, position) : NOTHING);
    if (position != null) {
      leftAt.put(number, position);
    }
    if (partition.added) {
      Arrays.asList(Code.PARTITIONS_ADDED, Code.CAUGHT_UP, Code.STORE_DROPS_PARTITION)
          .forEach(undone -> topic.reader.findings.retract(undone, topic.name, ""));
    } else {
      withheld.put(number, partition);
    }
    topic.held.remove(number);
    topic.account.revoked(Collections.singleton(number));
    // The next batch or poll waits for the rest of the share.
    topic.reader.checkAgain();
  }

  /** Tells what the share has cost the job, and takes that out of its ledger entry. */
  void report() {
    Share share = topic.reader.core.settings.shareOf(topic.name);
    if (share == null || !isPossible() || !topic.reader.core.settings.repairs()) {
      return;
    }
    ofLastRun.stream()
        .filter(number -> !share.contains(number) && !topic.held.containsKey(number))
        .forEach(number -> givenUp.putIfAbsent(number, NOTHING));
    Set<Integer> outside = new TreeSet<>(givenUp.keySet());
    outside.removeIf(share::contains);
    topic.progress.giveUp(outside);
    topic.boundaries.giveUp(outside);
    Map<Integer, Ranges> read = new TreeMap<>();
    for (int number : outside) {
      Ranges processed = topic.account.of(OffsetOutcome.PROCESSED, number);
      read.put(number, processed.plus(givenUp.getOrDefault(number, NOTHING)));
    }
    read.values().removeIf(Ranges::isEmpty);
    ActiveFindings findings = topic.reader.findings;
    findings.retract(Code.PARTITIONS_WITHHELD, topic.name, "");
    findings.announce(outside.isEmpty() ? null : ShareFindings.withheld(share, outside));
    findings.announce(read.isEmpty() ? null : ShareFindings.doubled(topic.name, read));
  }

  /** The topic is in {@code rollcall.exclude}, which ends the checks and undoes no change. */
  void excluded() {
    Set<Integer> own = new TreeSet<>(withheld.keySet());
    Set<Integer> added = new TreeSet<>();
    topic.held.forEach((number, partition) -> (partition.added ? added : own).add(number));
    List<Finding> findings = new ArrayList<>();
    findings.add(ShareFindings.excluded(topic.name));
    if (!added.isEmpty() || !withheld.isEmpty()) {
      findings.add(ShareFindings.notUndone(topic.name, own, added, withheld.keySet()));
    }
    topic.reader.findings.set(topic.scope("share"), findings);
  }

  /** Why the reader is not kept to its share, or null. */
  private @Nullable Finding obstacle(
      Decision decision, Share share, Set<Integer> outside, boolean overdue) {
    if (topic.readerType().subscribes()) {
      return ShareFindings.subscribes(topic.name);
    }
    if (outside.isEmpty()) {
      TopicInfo known = topic.snapshot;
      return known != null && share.among(known.count()).isEmpty()
          ? ShareFindings.empty(share, known.count())
          : null;
    }
    if (!isPossible()) {
      return ShareFindings.cannotNarrow(share, outside);
    }
    if (!decision.settings.repairs()) {
      return ShareFindings.onlyReported(share, outside);
    }
    return overdue ? ShareFindings.notYetNarrowed(share, outside) : null;
  }

  private boolean isPossible() {
    Caller caller = topic.reader.spec.caller;
    return topic.readerType().canBeNarrowed()
        && caller != Caller.SELF_DISCOVERING
        && caller != Caller.FIXED_LIST_LIBRARY;
  }
}
