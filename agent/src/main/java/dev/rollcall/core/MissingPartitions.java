package dev.rollcall.core;

import dev.rollcall.findings.Finding;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.rules.Caller;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.PartitionRules;
import dev.rollcall.rules.ReaderFindings;
import dev.rollcall.rules.Reason;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Supply;
import dev.rollcall.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Finds the partitions that nobody in the job reads, and adds or reports them. */
final class MissingPartitions {
  /** Those that are neither read nor about to be. */
  final Set<Integer> unread = new TreeSet<>();

  /** The added partitions that the job has paused, and whether for long. */
  Map<Integer, Boolean> paused = Collections.emptyMap();

  /** The reason in the standing {@code PARTITIONS_UNREAD}, or null if none stands. */
  @Nullable Reason whyUnread;

  private final TopicState topic;
  private final Waiting waiting;

  @Getter private @Nullable Reason refusal;
  private @Nullable Finding waitingFinding;
  private int firstCount = -1;
  private int lastCount = Integer.MAX_VALUE;
  private int earlierCount;
  private long lastStep;

  MissingPartitions(TopicState topic) {
    this.topic = topic;
    this.waiting = new Waiting(topic);
  }

  /** The job did not go along with added partitions. What it is not given again cannot loop. */
  void refused(Reason why) {
    refusal = why;
  }

  boolean wasRefused() {
    return refusal != null;
  }

  void recall(LedgerEntry entry) {
    refusal = refusal == null && entry.refused() ? Reason.REFUSED_EARLIER : refusal;
  }

  void decide(Decision decision, TopicSnapshot known, Family family, boolean overdue) {
    firstCount = firstCount < 0 ? known.count() : firstCount;
    if (known.step != lastStep) {
      earlierCount = lastCount;
      lastCount = known.count();
      lastStep = known.step;
    }
    Supply supply = new Supply(topic.name, topic.style(), known.count(), family.held);
    Set<Integer> missing = PartitionRules.missing(supply, decision.settings);
    List<Finding> findings = topic.others.decide(decision, known, family, supply);
    unread.clear();
    waitingFinding = null;
    whyUnread = null;
    if (missing.isEmpty()) {
      waiting.end();
    }
    decision.unfinished |= !missing.isEmpty();
    boolean speaks = !missing.isEmpty() && family.speaks();
    if (!topic.style().subscribes() && family.supplied.keySet().containsAll(supply.all())) {
      topic.progress.sawWhole();
      refusal = null;
    } else if (speaks && topic.reader.spec.caller == Caller.BOOKKEEPER) {
      findings.add(ReaderFindings.leftToLibrary(topic.name));
    } else if (speaks && topic.reader.ranges.allowAlarm(known)) {
      unread.addAll(missing);
      Reason why =
          act(
              decision,
              known,
              supply.seenWhole(family.listed || topic.progress.seenWhole()),
              family.listed,
              overdue);
      if (why != null && !unread.isEmpty()) {
        whyUnread = why;
        findings.add(
            PartitionFindings.unread(supply, new TreeSet<>(unread), why, topic.states(known)));
      }
    }
    if (waitingFinding != null) {
      findings.add(waitingFinding);
    }
    Set<Integer> keptPaused = new TreeSet<>(paused.keySet());
    keptPaused.retainAll(topic.held.keySet());
    decision.unfinished |= !keptPaused.isEmpty();
    keptPaused.removeIf(number -> !paused.getOrDefault(number, false));
    if (whyUnread == null && waitingFinding == null && !keptPaused.isEmpty()) {
      Set<Integer> covered = new TreeSet<>(family.held);
      covered.removeAll(keptPaused);
      whyUnread = Reason.KEEPS_PAUSED;
      findings.add(
          PartitionFindings.unread(
              new Supply(topic.name, topic.style(), known.count(), covered),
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
      Decision decision, TopicSnapshot known, Supply supply, boolean listed, boolean overdue) {
    if (topic.ledger.isLoading()) {
      return null;
    }
    supply
        .failedStarts(topic.progress.failedBefore())
        .caller(topic.reader.spec.caller)
        .refusal(refusal);
    Reason why = PartitionRules.judge(supply, decision.settings);
    if (why.adds() || topic.reader.spec.offline) {
      Boolean gapsWouldFail = topic.samples.gapsWouldFail(known, unread);
      if (gapsWouldFail == null) {
        decision.status.waiting = true;
        return null;
      }
      why =
          PartitionRules.judge(
              supply.gapsWouldFail(gapsWouldFail).gapFix(topic.samples.gapFix(unread)),
              decision.settings);
    }
    if (topic.reader.spec.offline || (why.adds() && !decision.settings.repairs())) {
      Set<Integer> neverRead = new TreeSet<>(unread);
      neverRead.removeIf(number -> topic.progress.resumeOffset(number) != null);
      topic.changes.expired(known.unread(neverRead), false);
      return topic.reader.spec.offline ? why : Reason.ONLY_REPORTING;
    }
    if (!why.adds()) {
      return why;
    }
    if (listed && why != Reason.NAMED && !topic.progress.hasAdded()) {
      TopicLimits limits = topic.limits();
      waitingFinding =
          limits == null
              ? null
              : waiting.decide(decision, known, supply, new TreeSet<>(unread), limits.retention());
      if (limits == null || waitingFinding != null) {
        return null;
      }
    }
    return add(decision, known, why, overdue);
  }

  private @Nullable Reason add(
      Decision decision, TopicSnapshot known, Reason why, boolean overdue) {
    if (topic.ledger.isOpenQuestion() && topic.style().readsInBatches()) {
      return topic.ledger.awaitsClaim() ? null : Reason.LEDGER_SILENT;
    }
    if (topic.reliesOnCommits() && !topic.hasCommits(decision, 0, true)) {
      return null;
    }
    Map<Integer, Start> starts = startsOf(decision.settings, known);
    starts.forEach(
        (number, start) ->
            decision.status.moves.put(
                new Partition(topic.name, number), new Move(Move.Kind.ADD, start, why)));
    if (overdue && !topic.style().readsInBatches() && !starts.isEmpty()) {
      return Reason.NOT_POLLING;
    }
    unread.removeAll(starts.keySet());
    if (unread.isEmpty()
        || !unread.stream().allMatch(number -> mayAdd(decision.settings, number))) {
      return Reason.NOT_LOOKING;
    }
    decision.retry();
    // A brand-new partition lacks a leader for a moment.
    return Collections.min(unread) >= earlierCount ? null : Reason.NO_LEADER;
  }

  private Map<Integer, Start> startsOf(Settings settings, TopicSnapshot known) {
    Map<Integer, Long> commits = topic.reliesOnCommits() ? known.commits : Collections.emptyMap();
    boolean jobWentToEnd =
        topic
            .narrowing
            .known()
            .allMatch(own -> own.added || Objects.equals(own.choice, Choice.LOG_END));
    Map<Integer, Start> starts = new TreeMap<>();
    for (int number : unread) {
      Bounds log = known.bounds.get(number);
      if (log != null && mayAdd(settings, number)) {
        Long resume =
            topic.style().readsInBatches()
                ? topic.progress.resumeOffset(number)
                : topic.changes.releasedAt.get(number);
        resume = topic.narrowing.leftAt.getOrDefault(number, resume);
        boolean atEnd = settings.startsAtLatest() || (jobWentToEnd && number < firstCount);
        starts.put(number, Start.choose(log, commits.get(number), resume, atEnd));
      }
    }
    return starts;
  }

  /** With no interval there are still checks, such as the one after a failure. */
  private boolean mayAdd(Settings settings, int number) {
    return number < firstCount || settings.discoveryMillis() > 0;
  }
}
