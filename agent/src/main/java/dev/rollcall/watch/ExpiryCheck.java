package dev.rollcall.watch;

import dev.rollcall.findings.Finding;
import dev.rollcall.model.PartitionState;
import dev.rollcall.rules.ExpiryRules;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds offsets that lie outside the log, and moves up those that it may. */
final class ExpiryCheck {
  private final TopicWatch watch;
  private boolean ranBefore;
  private volatile boolean startsAreStale;

  ExpiryCheck(TopicWatch watch) {
    this.watch = watch;
  }

  void distrustStartingOffsets() {
    startsAreStale = true;
  }

  /**
   * A reader moves on while the cluster is asked. So a position counts as expired only if it was
   * taken after the answer, and as beyond the end only if it was taken before the question.
   */
  void run(TopicView view, Map<Integer, Long> earlier, Plan plan) throws IOException {
    Map<Integer, Long> starting = startingOffsets(view);
    Map<Integer, Long> after = new TreeMap<>();
    Map<Integer, Long> before = new TreeMap<>();
    if (view.traits.style.isDirectStream()) {
      after.putAll(view.offsets);
      before.putAll(earlier);
    }
    starting.forEach(after::putIfAbsent);
    starting.forEach(before::putIfAbsent);
    starting.forEach(view.offsets::putIfAbsent);
    ranBefore = true;
    startsAreStale = false;

    List<Finding> findings = new ArrayList<>();
    List<PartitionState> left = moveUp(view, ExpiryRules.below(view.states(after)), plan);
    if (!left.isEmpty()) {
      findings.add(ExpiryRules.belowStart(view.topic, left));
    }
    List<PartitionState> beyond = ExpiryRules.beyond(view.states(before));
    if (!beyond.isEmpty()) {
      findings.add(ExpiryRules.beyondEnd(view.topic, beyond));
    }
    watch.board.settle(scope(), findings);
    watch.expired(left, false);
  }

  void withdraw() {
    watch.board.settle(scope(), Collections.emptyList());
  }

  /** Where the partitions that the reader has just been given will start. */
  private Map<Integer, Long> startingOffsets(TopicView view) throws IOException {
    Map<Integer, Long> starting = new TreeMap<>();
    if (startsAreStale || view.traits.style == Style.FIXED) {
      return starting;
    }
    boolean receiverStarts = view.traits.style == Style.RECEIVER && !ranBefore;
    for (Integer partition : receiverStarts ? view.from(0) : view.holding.unsettled) {
      Long given = view.holding.offsets.get(partition);
      Long offset = given != null ? given : view.commits().get(partition);
      if (offset != null && offset >= 0) {
        starting.put(partition, offset);
      }
    }
    return starting;
  }

  /** Plans to move up what may be moved, and returns the rest. */
  private List<PartitionState> moveUp(TopicView view, List<PartitionState> expired, Plan plan) {
    boolean mayChange = view.settings.repairs() && view.traits.style.isChangeable();
    Set<Integer> catchingUp = watch.progress.catchingUp();
    List<PartitionState> moved = new ArrayList<>();
    List<PartitionState> left = new ArrayList<>();
    for (PartitionState state : expired) {
      int number = state.partition().number();
      if (mayChange && (view.settings.skipsExpired() || catchingUp.contains(number))) {
        long offset = state.bounds().start() - state.expired();
        plan.skips().put(state.partition(), Start.afterExpiry(state.bounds(), offset));
        view.offsets.put(number, state.bounds().start());
        moved.add(state);
      } else {
        left.add(state);
      }
    }
    if (!moved.isEmpty()) {
      plan.onceApplied(() -> watch.expired(moved, true));
    }
    return left;
  }

  private String scope() {
    return "expiry " + watch.topic;
  }
}
