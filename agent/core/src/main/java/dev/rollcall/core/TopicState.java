package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.core.rules.ReaderType;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.StreamFindings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one reader holds of one topic, and what the cluster is believed to have said of it. */
final class TopicState {
  /** How long answers must agree before they may contradict what is known. One may be stale. */
  static final long CONFIRM_MILLIS = 2_000;

  /** Siblings that close one after the other have not left partitions unread. */
  private static final long SETTLE_MILLIS = 1_000;

  final ReaderState reader;
  final String name;
  final NavigableMap<Integer, HeldPartition> held = new TreeMap<>();
  final Progress progress = new Progress();
  final LedgerState ledger = new LedgerState(this);
  final PartitionStarts starts = new PartitionStarts(this);
  final MissingPartitions missing = new MissingPartitions(this);
  final OffsetsOutOfRange outOfRange = new OffsetsOutOfRange(this);
  final AppliedMoves changes = new AppliedMoves(this);
  final OffsetTracker account = new OffsetTracker(this);
  final HandOvers handOvers = new HandOvers(this);
  final LogSamples samples = new LogSamples(this);
  final Lag lag = new Lag(this);
  final ShareEnforcer narrowing = new ShareEnforcer(this);
  final OtherJobs others = new OtherJobs(this);
  final BoundaryLog boundaries = new BoundaryLog(this);
  final OffsetsByTime byTime = new OffsetsByTime(this);
  @Nullable TopicInfo snapshot;

  boolean absent;

  /** Whether an answer about it by name has ever lacked it. */
  boolean wasAbsent;

  private final long createdStep;
  private @Nullable TopicLayout lastLayout;
  private long shortSince = Decision.NEVER;

  private boolean doubted;
  private long familySettlesAt;
  private long ownShareSettlesAt;
  private long commitsWantedSince = Decision.NEVER;
  private boolean commitsWanted;
  @Nullable String commitFailure;

  TopicState(ReaderState reader, String name) {
    this.reader = reader;
    this.name = name;
    this.createdStep = reader.core.step;
  }

  ReaderType readerType() {
    return reader.spec.readerType;
  }

  void assigned(Set<Integer> gained, int topicSize) {
    for (int number : gained) {
      held.computeIfAbsent(number, any -> new HeldPartition(Phase.OPENING, reader.core.step))
              .added =
          false;
    }
    byTime.assigned(gained);
    starts.assigned(gained, topicSize);
  }

  void revoked(Set<Integer> numbers) {
    starts.revoked(numbers);
    account.revoked(numbers);
    narrowing.revoked(numbers);
    progress.endCatchUp(numbers);
    familyShrank(numbers);
    held.keySet().removeAll(numbers);
    ownShareSettlesAt = familySettlesAt;
  }

  /** Takes on a partition that the agent has given the reader. */
  HeldPartition hold(int number) {
    HeldPartition partition = new HeldPartition(Phase.READING, reader.core.step);
    partition.added = true;

    held.put(number, partition);
    return partition;
  }

  /** Its start needs no more thought. The ledger may know of a backlog from an earlier run. */
  void settle(int number, HeldPartition partition) {
    partition.handOverAt = null;
    partition.phase = progress.isCatchingUp(number) ? Phase.CATCHING_UP : Phase.READING;
  }

  void refused(Set<Integer> numbers, Reason why) {
    missing.refused(why);
    progress.endCatchUp(numbers);
    held.keySet().removeAll(numbers);
    if (why == Reason.RESTORES_ASSIGNMENT) {
      // Such a job goes back to its store for all that it has.
      held.keySet().forEach(account::startedByAgent);
    }
  }

  void read(int number, List<ConsumedRange> consumedRanges) {
    HeldPartition partition = held.get(number);
    if (partition != null) {
      consumedRanges.forEach(consumed -> account.read(number, partition, consumed));
      if (partition.added && consumedRanges.stream().anyMatch(ConsumedRange::hasRecords)) {
        progress.processed(Collections.singletonMap(number, partition.passed));
      }
    }
  }

  void batchSucceeded(Map<Integer, OffsetRange> ranges, boolean resumable) {
    Map<Integer, Long> until = new HashMap<>();
    ranges.forEach(
        (number, range) -> {
          account.processed(number, range);
          until.put(number, range.until());
          Optional.ofNullable(held.get(number))
              .ifPresent(partition -> partition.passed = range.until());
        });
    boundaries.succeeded(ranges, resumable);
    if (resumable) {
      progress.processed(until);
    }
  }

  void addTo(LookupRequest request) {
    request.topics.add(name);
    lag.addTo(request);
    String group = reader.spec.group;
    if (commitsWanted && group != null) {
      request.commits.computeIfAbsent(group, any -> new TreeSet<>()).add(name);
    }
    held.values().forEach(partition -> partition.positionAtQuestion = partition.position);
  }

  void answered(LookupRequest request, LookupResponse answer) {
    TopicLayout layout = answer.layouts.get(name);
    int count = layout == null ? 0 : layout.count();
    boolean fallsShort = count < expectedCount(request.step);
    if (layout != null && !fallsShort) {
      starts.sawCount(count);
    }
    if (answer.failure != null) {
      return;
    }
    wasAbsent |= layout == null;
    shortSince = fallsShort ? Math.min(shortSince, request.askedAt) : Decision.NEVER;
    doubted = fallsShort && !reader.spec.offline && request.askedAt - shortSince < CONFIRM_MILLIS;
    if (!doubted) {
      absent = layout == null;
      snapshot = null;
      commitFailure = answer.commitFailures.get(reader.spec.group);
      if (layout != null) {
        believe(new TopicInfo(name, layout, request, answer, reader.spec.group));
      }
    }
  }

  void glanced(Map<Integer, Bounds> bounds) {
    if (snapshot != null) {
      snapshot.bounds.putAll(bounds);
    }
  }

  /** The ledger knows of more partitions than the cluster has shown. */
  void doubtSnapshot(TopicInfo fallsShort) {
    if (shortSince == Decision.NEVER) {
      shortSince = fallsShort.askedAt;
      doubted = true;
      snapshot = null;
    }
  }

  /** Whether a verdict hangs on the ledger's first answer, or on a second one from the cluster. */
  boolean awaitsSecondAnswer() {
    return doubted
        || outOfRange.isUnconfirmed()
        || ledger.isLoading()
        || (reader.hasFailed() && samples.areOut());
  }

  void decide(Decision decision, boolean overdue) {
    commitsWanted = readerType().hidesAssignment() || outOfRange.wantsFirstCommits();
    reader.findings.clear(scope("commits"));
    if (narrowing.decide(decision, overdue)) {
      return;
    }
    SiblingGroup family = new SiblingGroup(this, decision);
    TopicInfo known = snapshot;
    boolean familySettled = known != null && known.askedAt >= familySettlesAt;
    if (known != null && familySettled) {
      ledger.decide(decision, known, family);
    } else if (known != null) {
      ledger.postpone();
    }
    handOvers.decide(decision, family);
    starts.decide(decision);
    if (readerType().subscribes() && known != null && known.step < starts.assignedStep()) {
      // It shows what the group has shared out.
      decision.needAnswer(starts.assignedStep(), false);
    }
    if (known == null || doubted) {
      decision.needAnswer(createdStep, false);
    }
    if (known != null) {
      outOfRange.decide(decision, known);
      if (familySettled && !isOpening()) {
        noteSupplied(known, family);
        missing.decide(decision, known, family, overdue);
      } else {
        decision.unfinished = true;
        decision.wantsRetry |= known.askedAt < ownShareSettlesAt;
      }
      account.decide(decision, known);
      samples.decide(decision, known);
      lag.decide(decision, known);
      reader.ranges.decide(this, decision, known);
      changes.report(decision, known);
      ledger.save();
    }
    commitsWantedSince = commitsWanted ? commitsWantedSince : Decision.NEVER;
  }

  /** Whether the group's commits are known as of this step. If not, they are asked for. */
  boolean hasCommits(Decision decision, long step, boolean decisive) {
    commitsWanted = true;
    commitsWantedSince = Math.min(commitsWantedSince, reader.core.step);
    if (snapshot != null && snapshot.hasCommits && snapshot.step >= step) {
      return true;
    }
    decision.needAnswer(Math.max(step, commitsWantedSince), decisive && commitFailure == null);
    if (commitFailure != null) {
      reader.findings.set(scope("commits"), StreamFindings.noCommits(name, commitFailure));
    }
    return false;
  }

  /** The same, for a decision that does without the commits if they cannot be read. */
  boolean triedCommits(Decision decision) {
    commitsWanted = true;
    return commitFailure != null || hasCommits(decision, 0, true);
  }

  /** Has the next check bring the commits, for a decision that can wait for it. */
  void watchCommits() {
    commitsWanted = true;
  }

  /** Whether the job leaves it to the group's commits where its partitions start. */
  boolean reliesOnCommits() {
    return narrowing.known().values().stream().allMatch(partition -> partition.choice == null);
  }

  /** Null until the topic's settings have been asked for. */
  @Nullable TopicLimits limits() {
    return reader.size.limits.get(name);
  }

  Map<Integer, Long> positions() {
    Map<Integer, Long> positions = new TreeMap<>(outOfRange.starts);
    held.forEach(
        (number, partition) -> {
          if (partition.position != null) {
            positions.put(number, partition.position);
          }
        });
    return positions;
  }

  /** The state of each partition that is unread, or whose position is known. */
  List<PartitionState> states(TopicInfo known) {
    List<PartitionState> states = known.states(positions());
    states.addAll(known.unread(missing.unread));
    return states;
  }

  /** Takes back what was said of a topic that is no longer checked. */
  void withdraw() {
    Arrays.asList(
            "missing", "range", "ranges", "commits", "skipped", "gaps", "twice", "reach", "expiry",
            "share")
        .forEach(aspect -> reader.findings.clear(scope(aspect)));
    snapshot = null;
    ledger.release();
  }

  void closed() {
    starts.closed();
    narrowing.report();
    account.closed();
    familyShrank(held.keySet());
    boundaries.closed();
    ledger.release();
  }

  String scope(String aspect) {
    return aspect + " " + name;
  }

  private void noteSupplied(TopicInfo known, SiblingGroup family) {
    Map<Integer, Long> supplied = new HashMap<>(family.supplied);
    // What a group gives one member is no share of the job's.
    supplied
        .keySet()
        .removeIf(number -> readerType().subscribes() || handOvers.isAheadOfTheStore(number));
    progress.saw(starts.countForLedger(known), known.layout.id(), supplied, reader.spec.recovered);
    if (progress.added().isEmpty()) {
      boundaries.nothingAdded();
    }
  }

  private boolean isOpening() {
    return held.values().stream().anyMatch(partition -> partition.phase == Phase.OPENING);
  }

  private void believe(TopicInfo answer) {
    TopicLayout before = lastLayout;
    if (before != null && answer.layout.replaces(before)) {
      progress.forgetOffsets();
      boundaries.recreated();
      account.forget();
      reader.findings.set(scope("recreated"), StreamFindings.recreated(name));
    }
    snapshot = answer;
    lastLayout = answer.layout;
    held.values().forEach(partition -> partition.earlierPosition = partition.positionAtQuestion);
    starts.answered(answer);
    outOfRange.answered(answer);
    account.storeProgress();
    ledger.checked();
  }

  /** A topic never loses partitions, unless it is deleted. */
  private int expectedCount(long step) {
    int expected = Math.max(ledger.unconfirmedCount(), lastLayout == null ? 0 : lastLayout.count());
    for (Map.Entry<Integer, HeldPartition> each : held.entrySet()) {
      if (each.getValue().assignedStep <= step) {
        expected = Math.max(expected, each.getKey() + 1);
      }
    }
    return expected;
  }

  private void familyShrank(Set<Integer> numbers) {
    if (reader.reading && !readerType().subscribes()) {
      for (ReaderState kin : reader.core.kinOf(reader)) {
        TopicState same = kin.topics.get(name);
        if (same != null && same.snapshot != null) {
          same.familySettlesAt = reader.core.now + SETTLE_MILLIS;
          numbers.stream().filter(held::containsKey).forEach(number -> leaveTo(same, number));
        }
      }
    }
  }

  /** A sibling goes on from here, should it get the partition, if nothing before here is unread. */
  private void leaveTo(TopicState sibling, int number) {
    HeldPartition partition = held.get(number);
    Bounds log = snapshot == null ? null : snapshot.bounds.get(number);
    boolean sameJob =
        sibling == this
            || (reader.spec.sharesGroupWith(sibling.reader.spec)
                && !sibling.held.containsKey(held.firstKey()));
    if (sameJob
        && partition != null
        && partition.passed > 0
        && log != null
        && account.covers(number, new OffsetRange(log.start(), partition.passed))) {
      sibling.changes.releasedAt.put(number, partition.passed);
    }
  }
}
