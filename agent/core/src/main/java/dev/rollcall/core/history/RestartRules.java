package dev.rollcall.core.history;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;

/** Says what lies between where one run was last seen in a partition, and where the next starts. */
final class RestartRules {
  private RestartRules() {}

  static void judge(
      TopicView topic,
      int number,
      Position last,
      long start,
      StartKind kind,
      boolean keepsOffsets,
      Gaps gaps) {

    gaps.inFlight.add(
        number, new OffsetRange(last.offset(), Math.min(start, last.inFlightUntil())));
    OffsetRange rest = new OffsetRange(last.inFlightUntil(), start);
    boolean inGroup = topic.type().subscribes() && !topic.type().readsInBatches();
    if (kind == StartKind.CHOSEN) {
      gaps.explained.add(number, rest);
    } else if ((kind == StartKind.STORED || keepsOffsets)
        && (kind == StartKind.RESET || !inGroup)) {
      // A start beyond the queue shows that the run went on after it was last recorded.
      boolean neverRead = last.isFinal() || start <= last.queuedUntil();
      // Strict mode writes no ledger, and must not fail a job for its own last run.
      boolean isCertain = neverRead && topic.settings().mode() != Mode.STRICT;
      (isCertain ? gaps.skipped : gaps.doubted).add(number, rest);
    }
    // Otherwise another member may have read it, or the job lives at the end. Audit can tell.
  }
}
