package dev.rollcall.core.replay;

import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sends a job whose store holds a detour's offset on to the live one. */
public final class DetourReturns {
  private final Map<Integer, Long> liveOffsets = new TreeMap<>();
  private final Map<Integer, Long> processedInLedger = new HashMap<>();
  private final TopicRanges passed = new TopicRanges();
  private final TopicRanges readAgain = new TopicRanges();

  public void recall(OffsetHistory account) {
    account
        .positions()
        .forEach((number, position) -> processedInLedger.put(number, position.offset()));
  }

  /**
   * Compares these starts with the ledger's detours. Returns the starts that count in their place.
   */
  public Map<Integer, Long> compare(
      TopicView topic, OffsetTracker history, Set<Integer> numbers, boolean isLate) {
    Map<Integer, Long> starts = new TreeMap<>();
    for (int number : numbers) {
      Long start = topic.held(number).choice();
      Bounds log = topic.log(number);
      if (start == null
          || start < 0
          || start.equals(liveOffsets.get(number))
          || topic.spec().isRecovered()) {
        continue;
      }
      liveOffsets.remove(number);
      long processed =
          Math.max(
              history.positions().offsetIn(number), processedInLedger.getOrDefault(number, 0L));
      long live = history.detours(number).liveOffsetFor(start, processed).orElse(start);
      if (live > start && (log == null || live >= log.start())) {
        if (topic.settings().repairs()) {
          starts.put(number, live);
          passed.add(number, new OffsetRange(start, live));
        }
        if (isLate || !topic.settings().repairs()) {
          readAgain.add(number, new OffsetRange(start, live));
        }
      }
    }
    liveOffsets.putAll(starts);
    return starts;
  }

  /** The partitions that have yet to be sent on. */
  public Set<Integer> pending() {
    return liveOffsets.keySet();
  }

  /** The partition has been moved, by the agent or by the job. */
  public void moved(int number) {
    liveOffsets.remove(number);
  }

  public Decision decide(TopicView topic) {
    Decision decision = new Decision();
    liveOffsets
        .entrySet()
        .removeIf(
            each ->
                !topic.held().containsKey(each.getKey())
                    || topic.held(each.getKey()).isBeyond(each.getValue())
                    || !topic.settings().repairs());
    liveOffsets.forEach(
        (number, live) -> {
          if (topic.held(number).phase() != Phase.OPENING) {
            decision.moves.put(
                topic.partition(number),
                new AssignmentChange(
                    AssignmentChange.Kind.RETURN, StartOffset.afterProcessed(live), Reason.NAMED));
          }
        });
    if (!readAgain.isEmpty()) {
      decision.notices.add(
          ReplayFindings.notReturned(topic.name(), readAgain, topic.settings().repairs()));
    } else if (!passed.isEmpty()) {
      decision.notices.add(ReplayFindings.returned(topic.name(), passed));
    }
    return decision;
  }
}
