package dev.rollcall.core.history;

import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Finds logs that end before what the job has processed of them, while it runs. */
public final class ShortLogs {
  /** A reader moves on while the cluster is asked. */
  private final Map<Integer, Long> readAtRequest = new HashMap<>();

  private final Map<Integer, Long> lowestEnds = new TreeMap<>();
  private long since = Decision.NEVER;

  public void requestSent(TopicView topic, OffsetTracker history) {
    readAtRequest.clear();
    for (int number : topic.held().keySet()) {
      long until = history.of(OffsetOutcome.PROCESSED, number).until();
      if (until > 0) {
        readAtRequest.put(number, until);
      }
    }
  }

  /**
   * A new leader's end may trail for a moment, so it takes two answers. Returns where each ends.
   */
  public Map<Integer, Long> answered(TopicInfo known) {
    Map<Integer, Long> ends = LedgerRules.endsBefore(readAtRequest, known.bounds);
    // One without a leader has not answered.
    lowestEnds
        .keySet()
        .removeIf(
            number ->
                !ends.containsKey(number)
                    && (known.bounds.containsKey(number) || !readAtRequest.containsKey(number)));
    boolean isNew = !lowestEnds.keySet().containsAll(ends.keySet());
    ends.forEach((number, end) -> lowestEnds.merge(number, end, Math::min));
    since = lowestEnds.isEmpty() ? Decision.NEVER : isNew ? known.askedAt : since;
    if (known.askedAt - TopicInfo.CONFIRM_MILLIS < since) {
      return Collections.emptyMap();
    }
    ends.replaceAll(lowestEnds::getOrDefault);
    lowestEnds.keySet().removeAll(ends.keySet());
    return ends;
  }

  public boolean areUnconfirmed() {
    return !lowestEnds.isEmpty();
  }

  public boolean showRecreation(Map<Integer, Long> ends, TopicLayout layout) {
    return layout.id() == null && LedgerRules.areAll(ends.keySet(), readAtRequest.keySet(), layout);
  }
}
