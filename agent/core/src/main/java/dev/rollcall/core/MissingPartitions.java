package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.rules.Caller;
import dev.rollcall.core.rules.PartitionFindings;
import dev.rollcall.core.rules.PartitionRules;
import dev.rollcall.core.rules.ReaderFindings;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.Resumption;
import dev.rollcall.core.rules.StartOffset;
import dev.rollcall.core.rules.TopicAssignment;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Finding;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the partitions that nobody in the job reads, and adds or reports them. */
final class MissingPartitions {
  /** A brand-new partition lacks a leader for a moment. */
  private static final long ELECTION_MILLIS = 500;

  /** Those that are neither read nor about to be. */
  final Set<Integer> unread = new TreeSet<>();

  /** The added partitions that the job has paused, and whether for long. */
  Map<Integer, Boolean> paused = Collections.emptyMap();

  /** The reason in the standing {@code PARTITIONS_UNREAD}, or null if none stands. */
  @Nullable Reason whyUnread;

  private final TopicState topic;

  private @Nullable Reason refusal;
  private @Nullable Reason recordedEvidence;

  private int firstCount = -1;
  private int lastCount = Integer.MAX_VALUE;
  private int earlierCount = Integer.MAX_VALUE;
  private long grownAt;

  MissingPartitions(TopicState topic) {
    this.topic = topic;
  }

  /** The job did not go along with added partitions. What it is not given again cannot loop. */
  void refused(Reason why) {
    refusal = why;
  }

  /** What a {@link DryRun} could not find out by itself, or null. */
  @Nullable Reason obstacle() {
    if (whyUnread != null && whyUnread.isEvidence()) {
      return whyUnread;
    }
    return paused.containsValue(true) ? Reason.KEEPS_PAUSED : refusal;
  }

  /** Takes an {@link #obstacle} that a job has recorded. */
  void recorded(Reason obstacle) {
    if (obstacle.isEvidence()) {
      recordedEvidence = obstacle;
    } else {
      refusal = obstacle;
    }
  }

  void decide(Decision decision, TopicInfo known, SiblingGroup family, boolean overdue) {
    firstCount = firstCount < 0 ? known.count() : firstCount;
    if (known.count() != lastCount) {
      earlierCount = lastCount;
      lastCount = known.count();
      grownAt = known.askedAt;
    }
    TopicAssignment assignment =
        new TopicAssignment(topic.name, topic.readerType(), known.count(), family.held);
    Set<Integer> missing = PartitionRules.missing(assignment, decision.settings);
    List<Finding> findings = topic.others.decide(decision, known, family, assignment);
    unread.clear();
    whyUnread = null;
    decision.unfinished |= !missing.isEmpty();
    boolean speaks = !missing.isEmpty() && family.speaks();
    if (!topic.readerType().subscribes()
        && family.supplied.keySet().containsAll(assignment.all())) {
      topic.progress.suppliesAll();
      refusal = null;
    } else if (speaks && topic.reader.spec.caller == Caller.SELF_DISCOVERING) {
      findings.add(ReaderFindings.leftToLibrary(topic.name));
    } else if (speaks && topic.reader.ranges.allowAlarm(known)) {
      unread.addAll(missing);
      Reason why = act(decision, known, assignment.own(family.supplied.keySet()), overdue);
      if (why != null && !unread.isEmpty()) {
        whyUnread = why;
        findings.add(
            PartitionFindings.unread(assignment, new TreeSet<>(unread), why, topic.states(known)));
      }
    }
    Set<Integer> keptPaused = new TreeSet<>(paused.keySet());
    keptPaused.retainAll(topic.held.keySet());
    decision.unfinished |= !keptPaused.isEmpty();
    keptPaused.removeIf(number -> !paused.getOrDefault(number, false));
    if (whyUnread == null && !keptPaused.isEmpty()) {
      Set<Integer> covered = new TreeSet<>(family.held);
      covered.removeAll(keptPaused);
      whyUnread = Reason.KEEPS_PAUSED;
      findings.add(
          PartitionFindings.unread(
              new TopicAssignment(topic.name, topic.readerType(), known.count(), covered),
              keptPaused,
              Reason.KEEPS_PAUSED,
              topic.states(known)));
    }
    topic.reader.findings.set(topic.scope("missing"), findings);
    if (!missing.isEmpty()) {
      topic.reader.findings.clear(Verdict.OK);
    }
  }

  /** Plans what can be added. Returns why the rest cannot, or null if that will soon pass. */
  private @Nullable Reason act(
      Decision decision, TopicInfo known, TopicAssignment assignment, boolean overdue) {
    if (topic.ledger.isLoading()) {
      return null;
    }
    assignment
        .failedStarts(topic.progress.failedBefore())
        .caller(topic.reader.spec.caller)
        .refusal(refusal)
        .addedByDefault(topic.progress.addedByDefault())
        .topicsSetting(decision.settings.topicsWith(topic.name));
    Reason why = PartitionRules.judge(assignment, decision.settings);
    if (why.adds() || topic.reader.spec.offline) {
      Boolean gapsWouldFail = topic.samples.gapsWouldFail(known, unread);
      decision.status.waiting |= gapsWouldFail == null;
      boolean commitsMatter =
          topic.readerType().resumesFromLedger()
              && (why == Reason.GREW_AT_END || topic.reliesOnCommits());
      if ((commitsMatter && !topic.triedCommits(decision)) || gapsWouldFail == null) {
        return null;
      }
      assignment.evidence(evidence(known));
      why =
          PartitionRules.judge(
              assignment.gapsWouldFail(gapsWouldFail).gapFix(topic.samples.gapFix(unread)),
              decision.settings);
    }
    if (topic.reader.spec.offline || (why.adds() && !decision.settings.repairs())) {
      Set<Integer> neverRead = new TreeSet<>(unread);
      neverRead.removeIf(number -> topic.progress.earlierOffset(number) != null);
      topic.changes.expired(known.unread(neverRead), false);
      return topic.reader.spec.offline ? why : Reason.forReporting(decision.settings);
    }
    return why.adds() ? add(decision, known, why, overdue) : why;
  }

  /** What the ledger and the group's commits show against adding, or null. */
  private @Nullable Reason evidence(TopicInfo known) {
    if (recordedEvidence != null
        || !topic.readerType().resumesFromLedger()
        || topic.ledger.isOpenQuestion()) {
      return recordedEvidence;
    }
    Progress progress = topic.progress;
    Set<Integer> lacking = new TreeSet<>(unread);
    lacking.removeAll(ownCommits(known).keySet());
    if (topic.boundaries.resumption().match() == Resumption.Match.ABOVE_AFTER_END
        && lacking.stream().anyMatch(progress::isAdded)
        && !livesAtTheEnd(known)) {
      return Reason.RAN_ON;
    }
    if (unread.stream().anyMatch(progress::wasListed)) {
      return Reason.ONCE_LISTED;
    }
    return unread.stream()
            .anyMatch(number -> known.commits.containsKey(number) && !progress.isAdded(number))
        ? Reason.GROUP_COMMITS
        : null;
  }

  private @Nullable Reason add(Decision decision, TopicInfo known, Reason why, boolean overdue) {
    if (topic.ledger.isOpenQuestion() && topic.readerType().readsInBatches()) {
      return Reason.LEDGER_SILENT;
    }
    if (topic.reliesOnCommits() && !topic.hasCommits(decision, 0, true)) {
      return null;
    }
    Long since = topic.reader.spec.startingTime;
    if (since != null && !unread.stream().allMatch(topic.byTime::has)) {
      topic.byTime.search(unread, Collections.emptyMap(), since);
      decision.status.waiting = true;
      return null;
    }
    Map<Integer, StartOffset> starts = startsOf(decision.settings, known);
    starts.forEach(
        (number, start) ->
            decision.status.moves.put(
                new Partition(topic.name, number),
                new AssignmentChange(AssignmentChange.Kind.ADD, start, why)));
    if (overdue && !topic.readerType().readsInBatches() && !starts.isEmpty()) {
      return Reason.NOT_POLLING;
    }
    unread.removeAll(starts.keySet());
    if (unread.isEmpty()
        || !unread.stream().allMatch(number -> mayAdd(decision.settings, number))) {
      return Reason.NOT_LOOKING;
    }
    decision.retry();
    boolean brandNew =
        Collections.min(unread) >= earlierCount && known.askedAt - grownAt < ELECTION_MILLIS;
    return brandNew ? null : Reason.NO_LEADER;
  }

  private Map<Integer, StartOffset> startsOf(Settings settings, TopicInfo known) {
    Map<Integer, Long> commits = ownCommits(known);
    boolean livesAtTheEnd = livesAtTheEnd(known);
    Map<Integer, StartOffset> starts = new TreeMap<>();
    for (int number : unread) {
      Bounds log = known.bounds.get(number);
      if (log != null && mayAdd(settings, number)) {
        boolean live = livesAtTheEnd && number < firstCount;
        // What came since an earlier run added it is no backlog that the setting means.
        boolean resumed = topic.readerType().resumesFromLedger() && topic.progress.isAdded(number);
        boolean atEnd = live || (settings.startsAtLatest() && !resumed);
        Long byTime = topic.byTime.of(number);
        Long resume = topic.narrowing.leftAt.getOrDefault(number, resumeOffset(number, live));
        starts.put(
            number,
            byTime != null
                ? StartOffset.byTime(log, byTime, atEnd)
                : StartOffset.choose(log, commits.get(number), resume, atEnd));
      }
    }
    return starts;
  }

  private @Nullable Long resumeOffset(int number, boolean live) {
    if (topic.readerType().readsInBatches()) {
      return live ? null : topic.boundaries.resumption().offsets().get(number);
    }
    return topic.changes.releasedAt.get(number);
  }

  /** The group's commits, if they are the job's store. */
  private Map<Integer, Long> ownCommits(TopicInfo known) {
    return topic.reliesOnCommits() ? known.commits : Collections.emptyMap();
  }

  /** Whether the job has started each of its own partitions at its end, and so wants no backlog. */
  private boolean livesAtTheEnd(TopicInfo known) {
    return topic.narrowing.known().entrySet().stream()
        .allMatch(
            each -> {
              HeldPartition own = each.getValue();
              if (own.added || own.choice != null) {
                return own.added || Objects.equals(own.choice, SeekTarget.LOG_END);
              }
              // A later commit may be the job's own, from its start at the end.
              boolean committed =
                  own.commit == HeldPartition.Commit.UNKNOWN
                      ? known.commits.containsKey(each.getKey())
                      : own.firstCommit != null;
              // A consumer may still seek after its first poll.
              return topic.readerType().readsInBatches()
                  && topic.reader.spec.resetsToEnd
                  && !committed;
            });
  }

  /** With no interval there are still checks, such as the one after a failure. */
  private boolean mayAdd(Settings settings, int number) {
    return number < firstCount || settings.discoveryMillis() > 0;
  }
}
