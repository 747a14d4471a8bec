package dev.rollcall.watch;

import dev.rollcall.findings.Finding;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.PartitionState;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.PartitionRules;
import dev.rollcall.rules.Reason;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Supply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the partitions that nobody in the job reads, and adds or reports them. */
final class MissingCheck {
  private final TopicWatch watch;
  private int firstCount = -1;
  private int lastCount = Integer.MAX_VALUE;

  MissingCheck(TopicWatch watch) {
    this.watch = watch;
  }

  /** Only the reader that speaks for its family acts. Returns false if it should run again soon. */
  boolean run(TopicView view, Family family, boolean speaks, boolean remembers, Plan plan)
      throws IOException {
    firstCount = firstCount < 0 ? view.layout.count() : firstCount;
    Supply supply = new Supply(view.topic, view.traits.style, view.layout.count(), family.held);
    Set<Integer> missing = PartitionRules.missing(supply, view.settings);
    List<Finding> findings = new ArrayList<>();
    boolean done = missing.isEmpty();
    if (!view.traits.style.subscribes() && family.supplied.keySet().containsAll(supply.all())) {
      watch.progress.sawWhole();
    } else if (!done && speaks) {
      view.unread.addAll(missing);
      supply
          .seenWhole(watch.progress.seenWhole())
          .failedStarts(watch.progress.failedBefore())
          .gapsWouldFail(view.gapsWouldFail());
      Reason why = act(view, supply, remembers, plan);
      if (!view.unread.isEmpty() && !passesByItself(why, view)) {
        findings.add(PartitionFindings.unread(supply, view.unread, why, view.states()));
      }
      done = view.unread.isEmpty() || why != Reason.NO_LEADER;
    }
    Set<Integer> twice = new TreeSet<>(view.holding.added);
    twice.retainAll(family.supplied.keySet());
    if (!twice.isEmpty()) {
      findings.add(PartitionFindings.readTwice(view.topic, twice));
    }
    watch.board.settle(scope(), findings);
    lastCount = view.layout.count();
    return done;
  }

  void withdraw() {
    watch.board.settle(scope(), Collections.emptyList());
  }

  /** A brand-new partition lacks a leader for a moment, and a killed run's claim for seconds. */
  private boolean passesByItself(Reason why, TopicView view) {
    return why == Reason.NO_LEADER
        ? Collections.min(view.unread) >= lastCount
        : why == Reason.LEDGER_SILENT && watch.page.awaitsClaim();
  }

  /** Plans what can be added, and returns why the rest cannot. */
  private Reason act(TopicView view, Supply supply, boolean remembers, Plan plan)
      throws IOException {
    Reason why = PartitionRules.judge(supply, view.settings);
    if (!why.adds()) {
      return why;
    }
    if (!view.settings.repairs()) {
      watch.expired(neverRead(view), false);
      return Reason.ONLY_REPORTING;
    }
    if (!remembers && view.traits.style.isDirectStream()) {
      return Reason.LEDGER_SILENT;
    }
    Map<Integer, Start> starts = startsOf(view);
    if (!starts.isEmpty()) {
      plan.additions().putAll(Partitions.of(view.topic, starts));
      boolean couldFail =
          view.traits.style.isDirectStream()
              || starts.values().stream().anyMatch(s -> s.waiting() > 0);
      plan.onceApplied(() -> watch.progress.add(starts.keySet(), why, couldFail));
      watch.planToRead(view, supply, starts, why, plan);
      tellOfDrops(view, starts.keySet(), plan);
    }
    if (plan.replacesOverdue && !view.traits.style.isDirectStream() && !starts.isEmpty()) {
      view.unread.addAll(starts.keySet());
      view.offsets.keySet().removeAll(starts.keySet());
      return Reason.NOT_POLLING;
    }
    return view.unread.stream().allMatch(p -> mayAdd(view, p))
        ? Reason.NO_LEADER
        : Reason.NOT_LOOKING;
  }

  private Map<Integer, Start> startsOf(TopicView view) throws IOException {
    Map<Integer, Long> commits = view.reliesOnCommits() ? view.commits() : Collections.emptyMap();
    Map<Integer, Long> own = view.holding.offsets;
    boolean jobWentToEnd =
        own.size() == view.holding.own.size()
            && own.values().stream().allMatch(offset -> offset == Holdings.LOG_END);
    Map<Integer, Start> starts = new TreeMap<>();
    for (Integer partition : view.unread) {
      Bounds bounds = view.bounds.get(partition);
      if (bounds != null && mayAdd(view, partition)) {
        Long resume =
            view.traits.style.isDirectStream() ? watch.progress.resumeOffset(partition) : null;
        boolean atEnd = view.settings.startsAtLatest() || (jobWentToEnd && partition < firstCount);
        starts.put(partition, Start.choose(bounds, commits.get(partition), resume, atEnd));
      }
    }
    return starts;
  }

  /** With no interval there are still checks, such as the one after a catch-up. */
  private boolean mayAdd(TopicView view, int partition) {
    return partition < firstCount || view.settings.discoveryMillis() > 0;
  }

  private void tellOfDrops(TopicView view, Set<Integer> added, Plan plan) {
    Map<Integer, Long> reached = new TreeMap<>();
    for (Integer partition : added) {
      Long offset = watch.progress.resumeOffset(partition);
      if (offset != null && offset > 0) {
        reached.put(partition, offset);
      }
    }
    if (!reached.isEmpty()) {
      Finding drops =
          PartitionFindings.storeDrops(view.topic, view.traits.style, view.states(reached));
      plan.onceApplied(() -> watch.board.announce(drops));
    }
  }

  private List<PartitionState> neverRead(TopicView view) {
    Set<Integer> never = new TreeSet<>(view.unread);
    never.removeIf(partition -> watch.progress.resumeOffset(partition) != null);
    return view.unreadStates(never);
  }

  private String scope() {
    return "missing " + watch.topic;
  }
}
