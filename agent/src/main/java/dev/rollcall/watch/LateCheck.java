package dev.rollcall.watch;

import dev.rollcall.model.PartitionState;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.PartitionRules;
import dev.rollcall.rules.Reason;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Style;
import dev.rollcall.rules.Supply;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Finds new partitions that the job holds but has no offset for, and so would enter at the end. */
final class LateCheck {
  private static final int UNKNOWN = -1;

  final HeadStarts headStarts = new HeadStarts();

  private final TopicWatch watch;
  private final Set<Integer> rewound = ConcurrentHashMap.newKeySet();
  private final Set<Integer> readThrough = ConcurrentHashMap.newKeySet();

  /**
   * Undecided partitions that had no commit. One that they get later is from entering at the end.
   */
  private final Set<Integer> uncommitted = new HashSet<>();

  /** Partitions from this one up are newer than the job's knowledge of the topic. */
  private volatile int seenCount = UNKNOWN;

  private int firstCount = UNKNOWN;
  private boolean askedLedger;

  LateCheck(TopicWatch watch) {
    this.watch = watch;
  }

  /** The topic did not exist when the job started, so all of it is new. */
  void wasAbsent() {
    if (seenCount == UNKNOWN) {
      seenCount = 0;
    }
  }

  /** Whether the reader should wait for a check before it reads on. Any thread may ask. */
  boolean hasCandidates(Holding holding, Style style) {
    return !holding.newWithoutOffset(style, Math.max(seenCount, 0)).isEmpty();
  }

  void readThrough(Set<Integer> partitions) {
    readThrough.addAll(partitions);
  }

  /** A slow ledger lets the job go in and commit, so the first commits are noted before it. */
  void beforeTheLedger(TopicView view) throws IOException {
    if (firstCount == UNKNOWN && view.settings.ledger() != null && startsByCommits(view)) {
      view.from(0).stream().filter(withoutCommit(view)).forEach(uncommitted::add);
    }
  }

  /** Returns false if a partition could not be judged yet. */
  boolean run(TopicView view, boolean ledgerAnswered, Plan plan) throws IOException {
    learnSeenCount(view);
    boolean conclusive = ledgerAnswered && !headStarts.tookOneDuringThisCheck();
    uncommitted.removeIf(
        partition ->
            !view.holding.unsettled.contains(partition) && (conclusive || partition >= seenCount));
    Set<Integer> late = view.traits.resetSkips ? lateOnes(view) : new TreeSet<>();
    Set<Integer> undecided = new TreeSet<>();
    if (ledgerAnswered) {
      headStarts.judgeEarlierOnes();
    } else {
      undecided.addAll(leftToTheLedger(view));
    }
    undecided.removeAll(late);
    for (int partition : late) {
      if (!view.bounds.containsKey(partition)) {
        undecided.add(partition);
        uncommitted.add(partition);
      }
    }
    Set<Integer> judged = new TreeSet<>(view.holding.unsettled);
    judged.removeAll(undecided);
    plan.judged.addAll(Partitions.of(view.topic, judged));
    late.retainAll(view.bounds.keySet());
    if (!late.isEmpty()) {
      act(view, late, plan);
    }
    if (view.traits.style == Style.RECEIVER) {
      seenCount = view.layout.count();
    }
    return undecided.isEmpty();
  }

  /**
   * The count for the ledger. It stays behind while a new partition has no commit, or a restart
   * would take that partition for an old idle one.
   */
  int accountedFor(TopicView view) throws IOException {
    int count = view.layout.count();
    if (seenCount >= count || !startsByCommits(view)) {
      return count;
    }
    if (!headStarts.areUnjudged() && view.from(seenCount).stream().noneMatch(withoutCommit(view))) {
      seenCount = count;
    }
    return seenCount;
  }

  private void learnSeenCount(TopicView view) throws IOException {
    if (firstCount == UNKNOWN) {
      firstCount = view.layout.count();
      seenCount = seenCount == UNKNOWN ? firstCount : seenCount;
    }
    int earlier = watch.page.earlierCount();
    if (!askedLedger && earlier > 0 && earlier < seenCount && view.traits.resetSkips) {
      // A job that commits nothing starts every partition at the end, and means to.
      if (view.commits().keySet().stream().anyMatch(partition -> partition < earlier)) {
        seenCount = earlier;
      }
      askedLedger = true;
    }
  }

  private Set<Integer> lateOnes(TopicView view) throws IOException {
    boolean receiver = view.traits.style == Style.RECEIVER;
    Set<Integer> late =
        receiver
            ? view.from(seenCount)
            : view.holding.newWithoutOffset(view.traits.style, seenCount);
    if (late.isEmpty()) {
      return late;
    }
    Map<Integer, Long> commits = view.commits();
    Set<Integer> committed = new TreeSet<>(late);
    committed.removeIf(withoutCommit(view));
    // A running receiver may have skipped and committed since the last look.
    committed.removeIf(partition -> receiver && partition >= firstCount);
    late.removeAll(committed);
    if (headStarts.areUnjudged() && !committed.isEmpty()) {
      watch.board.announce(PartitionFindings.judgedTooLate(view.topic, committed));
    }
    if (commits.isEmpty() && view.reliesOnCommits()) {
      // It keeps no offsets at all, so a rebalance must not replay what it has read.
      late.removeIf(readThrough::contains);
    }
    return late;
  }

  /** Only the ledger's count can tell whether these are new, or old and idle. */
  private Set<Integer> leftToTheLedger(TopicView view) throws IOException {
    Set<Integer> found = new TreeSet<>();
    if (startsByCommits(view) && !view.holding.unsettled.isEmpty()) {
      Predicate<Integer> lacksCommit = withoutCommit(view);
      for (int partition : view.holding.unsettled) {
        if (partition < seenCount && (lacksCommit.test(partition) || headStarts.areUnjudged())) {
          found.add(partition);
        }
      }
    }
    return found;
  }

  private Predicate<Integer> withoutCommit(TopicView view) throws IOException {
    Map<Integer, Long> commits = view.commits();
    return partition -> !commits.containsKey(partition) || uncommitted.contains(partition);
  }

  private static boolean startsByCommits(TopicView view) {
    return view.traits.resetSkips && view.reliesOnCommits();
  }

  private void act(TopicView view, Set<Integer> late, Plan plan) throws IOException {
    Supply supply =
        new Supply(view.topic, view.traits.style, view.layout.count(), view.holding.own)
            .gapsWouldFail(view.gapsWouldFail());
    Reason why = PartitionRules.judgeLate(supply, view.settings);
    if (why.adds() && view.settings.repairs()) {
      Map<Integer, Start> starts = new TreeMap<>();
      for (PartitionState state : view.unreadStates(late)) {
        Start start = Start.choose(state.bounds(), null, null, view.settings.startsAtLatest());
        starts.put(state.partition().number(), start);
      }
      plan.rewinds().putAll(Partitions.of(view.topic, starts));
      plan.onceApplied(() -> rewound.addAll(late));
      watch.planToRead(view, supply, starts, why, plan);
      return;
    }
    List<PartitionState> states = view.unreadStates(late);
    if (states.stream().anyMatch(state -> state.waiting() > 0)) {
      Reason reason = why.adds() ? Reason.ONLY_REPORTING : why;
      watch.board.announce(PartitionFindings.skipped(supply, late, reason, states));
    }
  }

  int rewoundCount() {
    return rewound.size();
  }
}
