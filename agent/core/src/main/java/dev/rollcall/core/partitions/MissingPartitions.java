package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.history.Resumption;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.ProgressView;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.Builder;
import lombok.Getter;
import lombok.Setter;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partitions that nobody in the job reads. {@link PartitionRules#judge} says whether they
 * are added or only reported. This gathers the facts for that rule, and plans what it allows.
 */
public final class MissingPartitions {
  /** A brand-new partition lacks a leader for a moment. */
  private static final long ELECTION_MILLIS = 500;

  /** Those that are neither read nor about to be. */
  @Getter private final Set<Integer> unread = new TreeSet<>();

  /** Why they stay unread, if that has been reported. */
  @Getter private @Nullable Reason whyUnread;

  /** Where this reader or a sibling let go of partitions, should they be added later. */
  private final Map<Integer, Long> releasedAt = new HashMap<>();

  private final OffsetsByTime byTime = new OffsetsByTime();

  /** The added partitions that the job has paused, and whether for long. */
  @Setter private Map<Integer, Boolean> paused = Collections.emptyMap();

  private @Nullable Reason refusal;
  private @Nullable Reason recordedEvidence;
  private int firstCount = -1;
  private int lastCount = Integer.MAX_VALUE;
  private int earlierCount = Integer.MAX_VALUE;
  private long grownAt;

  /** What the steps before this one have found. */
  @Builder
  public static final class Input {
    final TopicView topic;
    final TopicInfo known;
    final SiblingGroup siblings;
    final LedgerStatus ledger;
    final Resumption resumption;
    final LogSamples samples;

    /** A share for this job and each that it seems to split the topic with, by their names. */
    final Map<String, Share> split;

    /** Where the job stood in the partitions that a share has taken from it. */
    final Map<Integer, Long> withheldAt;

    /**
     * False while the job may still name ranges for the rest, or if it seems to mean its choice.
     */
    final boolean omissionsCount;

    /** Whether the reader has left a plan untaken for long. */
    final boolean overdue;
  }

  /** Whether nobody in the job reads some partition that the user has not ruled out. */
  public static boolean areAny(TopicView topic, int count, SiblingGroup siblings) {
    return PartitionRules.missing(
            TopicAssignment.of(topic, count, siblings.held()), topic.settings())
        .findAny()
        .isPresent();
  }

  /** The job did not go along with added partitions. What it is not given again cannot loop. */
  public void refused(Reason why) {
    refusal = why;
  }

  public void releasedAt(int number, long offset) {
    releasedAt.put(number, offset);
  }

  public void added(Set<Integer> numbers) {
    unread.removeAll(numbers);
  }

  public void forgetRequests() {
    byTime.forgetRequests();
  }

  public void foundByTime(Request.FindByTime search, Map<Partition, Long> offsets) {
    byTime.answered(search, offsets);
  }

  /** What a dry run could not find out by itself, or null. */
  public @Nullable Reason obstacle() {
    if (whyUnread != null && whyUnread.isEvidence()) {
      return whyUnread;
    }
    return paused.containsValue(true) ? Reason.KEEPS_PAUSED : refusal;
  }

  /** Takes an {@link #obstacle} that a job has recorded. */
  public void recall(Reason obstacle) {
    if (obstacle.isEvidence()) {
      recordedEvidence = obstacle;
    } else {
      refusal = obstacle;
    }
  }

  public Decision decide(Input in) {
    Decision decision = new Decision();
    TopicView topic = in.topic;
    noteCount(in.known);
    unread.clear();
    whyUnread = null;
    boolean anyMissing = areAny(topic, in.known.count(), in.siblings);
    boolean speaks = anyMissing && in.siblings.speaksThrough(topic);
    decision.unfinished = anyMissing;
    decision.endsOk = anyMissing;
    if (!topic.type().subscribes() && in.siblings.suppliesAll(in.known.count())) {
      refusal = null;
    } else if (speaks && topic.spec().caller() == Caller.SELF_DISCOVERING) {
      decision.conditions.add(ReaderFindings.leftToLibrary(topic.name()));
    } else if (speaks && in.omissionsCount) {
      TopicAssignment assignment = assignmentOf(in);
      PartitionRules.missing(assignment, topic.settings()).forEach(unread::add);
      Reason why = addOrReport(in, assignment, decision);
      if (why != null && !unread.isEmpty()) {
        report(in, assignment, new TreeSet<>(unread), why, decision);
      }
    }
    reportPaused(in, decision);
    return decision;
  }

  /** The state of each partition that is unread, or whose position is known. */
  public List<PartitionState> states(TopicView topic, TopicInfo known) {
    List<PartitionState> states = known.states(topic.positions());
    states.addAll(known.unread(unread));
    return states;
  }

  private void noteCount(TopicInfo known) {
    firstCount = firstCount < 0 ? known.count() : firstCount;
    if (known.count() != lastCount) {
      earlierCount = lastCount;
      lastCount = known.count();
      grownAt = known.askedAt;
    }
  }

  private TopicAssignment assignmentOf(Input in) {
    TopicView topic = in.topic;
    return TopicAssignment.of(topic, in.known.count(), in.siblings.held())
        .own(in.siblings.supplied().keySet())
        .job(topic.spec().job)
        .split(in.split)
        .failedStarts(topic.progress().failedBefore())
        .caller(topic.spec().caller())
        .refusal(refusal)
        .addedByDefault(topic.progress().addedByDefault())
        .topicsSetting(topic.settings().topicsWith(topic.name()));
  }

  /** Plans what can be added. Returns why the rest cannot, or null if that will soon pass. */
  private @Nullable Reason addOrReport(Input in, TopicAssignment assignment, Decision decision) {
    TopicView topic = in.topic;
    Settings settings = topic.settings();
    boolean offline = topic.spec().isOffline();
    if (in.ledger.isLoading()) {
      return null;
    }
    // The logs and the commits are looked at only if the job's list alone allows adding.
    Reason why = PartitionRules.judge(assignment, settings);
    if (why.adds() || offline) {
      Boolean gapsWouldFail = in.samples.gapsWouldFail(topic, unread, decision);
      boolean commitsMatter =
          topic.type().resumesFromLedger()
              && (why == Reason.GREW_AT_END || topic.reliesOnCommits());
      if ((commitsMatter && !triedCommits(topic, decision)) || gapsWouldFail == null) {
        return null;
      }
      why =
          PartitionRules.judge(
              assignment
                  .evidence(evidenceAgainst(in))
                  .gapsWouldFail(gapsWouldFail)
                  .gapFix(in.samples.gapFix(topic, unread)),
              settings);
    }
    Set<Integer> heldBack = new TreeSet<>();
    if (why.adds() && PartitionRules.needsLedger(assignment, settings)) {
      // What was added before goes on: the ledger that shows it has lasted so far.
      unread.stream().filter(number -> !topic.progress().isAdded(number)).forEach(heldBack::add);
      why = heldBack.equals(unread) ? Reason.NO_LASTING_LEDGER : why;
    }
    if (offline || (why.adds() && !settings.repairs())) {
      Set<Integer> neverRead = new TreeSet<>(unread);
      neverRead.removeIf(number -> topic.progress().earlierOffset(number) != null);
      decision.expired.addAll(in.known.unread(neverRead));
      return offline ? why : Reason.forReporting(settings);
    }
    return why.adds() ? plan(in, why, heldBack, decision) : why;
  }

  /** Commits that cannot be read are no evidence, so the decision then does without them. */
  private static boolean triedCommits(TopicView topic, Decision decision) {
    decision.wantsCommits = true;
    return topic.commitFailure() != null || decision.needCommits(topic, 0, true);
  }

  /** What the ledger and the group's commits show against adding, or null. */
  private @Nullable Reason evidenceAgainst(Input in) {
    TopicView topic = in.topic;
    if (recordedEvidence != null || !topic.type().resumesFromLedger() || in.ledger.isPending()) {
      return recordedEvidence;
    }
    ProgressView progress = topic.progress();
    Set<Integer> lacking = new TreeSet<>(unread);
    lacking.removeAll(ownCommits(topic).keySet());
    if (in.resumption.match() == Resumption.Match.ABOVE_AFTER_END
        && lacking.stream().anyMatch(progress::isAdded)
        && !livesAtTheEnd(topic)) {
      return Reason.RAN_ON;
    }
    if (unread.stream().anyMatch(progress::wasListed)) {
      return Reason.ONCE_LISTED;
    }
    return unread.stream()
            .anyMatch(number -> topic.commits().containsKey(number) && !progress.isAdded(number))
        ? Reason.GROUP_COMMITS
        : null;
  }

  private @Nullable Reason plan(Input in, Reason why, Set<Integer> heldBack, Decision decision) {
    TopicView topic = in.topic;
    if (in.ledger.isPending() && topic.type().readsInBatches()) {
      return Reason.LEDGER_SILENT;
    }
    if (topic.reliesOnCommits() && !decision.needCommits(topic, 0, true)) {
      return null;
    }
    Long since = topic.spec().startingTime();
    if (since != null && !unread.stream().allMatch(byTime::has)) {
      byTime.search(topic, unread, Collections.emptyMap(), since).ifPresent(decision.requests::add);
      decision.waiting = true;
      return null;
    }
    Map<Integer, StartOffset> starts = startsOf(in);
    starts.keySet().removeAll(heldBack);
    starts.forEach(
        (number, start) ->
            decision.moves.put(
                topic.partition(number),
                new AssignmentChange(AssignmentChange.Kind.ADD, start, why)));
    if (in.overdue && !topic.type().readsInBatches() && !starts.isEmpty()) {
      return Reason.NOT_POLLING;
    }
    unread.removeAll(starts.keySet());
    if (!heldBack.isEmpty() && heldBack.equals(unread)) {
      return Reason.NO_LASTING_LEDGER;
    }
    if (unread.isEmpty() || !unread.stream().allMatch(number -> mayAdd(topic.settings(), number))) {
      return Reason.NOT_LOOKING;
    }
    decision.retry();
    boolean brandNew =
        Collections.min(unread) >= earlierCount && in.known.askedAt - grownAt < ELECTION_MILLIS;
    return brandNew ? null : Reason.NO_LEADER;
  }

  private Map<Integer, StartOffset> startsOf(Input in) {
    TopicView topic = in.topic;
    Map<Integer, Long> commits = ownCommits(topic);
    boolean livesAtTheEnd = livesAtTheEnd(topic);
    Map<Integer, StartOffset> starts = new TreeMap<>();
    for (int number : unread) {
      Bounds log = topic.log(number);
      if (log != null && mayAdd(topic.settings(), number)) {
        boolean live = livesAtTheEnd && number < firstCount;
        // Starting at the end is not meant for a partition that an earlier run has added.
        boolean resumed = topic.type().resumesFromLedger() && topic.progress().isAdded(number);
        boolean atEnd = live || (topic.settings().startsAtLatest() && !resumed);
        Long found = byTime.of(number);
        Long resume = in.withheldAt.getOrDefault(number, resumeOffset(in, number, live));
        starts.put(
            number,
            found != null
                ? StartOffset.byTime(log, found, atEnd)
                : StartOffset.choose(log, commits.get(number), resume, atEnd));
      }
    }
    return starts;
  }

  private @Nullable Long resumeOffset(Input in, int number, boolean live) {
    if (in.topic.type().readsInBatches()) {
      return live ? null : in.resumption.offsets().get(number);
    }
    return releasedAt.get(number);
  }

  private void reportPaused(Input in, Decision decision) {
    Set<Integer> keptPaused = new TreeSet<>(paused.keySet());
    keptPaused.retainAll(in.topic.held().keySet());
    decision.unfinished |= !keptPaused.isEmpty();
    keptPaused.removeIf(number -> !paused.getOrDefault(number, false));
    if (whyUnread == null && !keptPaused.isEmpty()) {
      Set<Integer> covered = new TreeSet<>(in.siblings.held());
      covered.removeAll(keptPaused);
      report(
          in,
          TopicAssignment.of(in.topic, in.known.count(), covered),
          keptPaused,
          Reason.KEEPS_PAUSED,
          decision);
    }
  }

  private void report(
      Input in, TopicAssignment assignment, Set<Integer> numbers, Reason why, Decision decision) {
    whyUnread = why;
    decision.conditions.add(
        PartitionFindings.unread(assignment, numbers, why, states(in.topic, in.known)));
  }

  /** The group's commits, if they are the job's store. */
  private static Map<Integer, Long> ownCommits(TopicView topic) {
    return topic.reliesOnCommits() ? topic.commits() : Collections.emptyMap();
  }

  /** Whether the job has started each of its own partitions at its end, and so wants no backlog. */
  private static boolean livesAtTheEnd(TopicView topic) {
    return topic.heldOrWithheld().entrySet().stream()
        .allMatch(
            each -> {
              PartitionView own = each.getValue();
              if (own.isAdded() || own.choice() != null) {
                return own.isAdded() || Objects.equals(own.choice(), SeekTarget.LOG_END);
              }
              // A later commit may be the job's own, from its start at the end.
              boolean committed =
                  own.commit() == PartitionView.Commit.UNKNOWN
                      ? topic.commits().containsKey(each.getKey())
                      : own.firstCommit() != null;
              // A consumer may still seek after its first poll.
              return topic.type().readsInBatches() && topic.spec().resetsToEnd && !committed;
            });
  }

  /** With no interval there are still checks, such as the one after a failure. */
  private boolean mayAdd(Settings settings, int number) {
    return number < firstCount || settings.discoveryMillis() > 0;
  }
}
