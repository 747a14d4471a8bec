package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.ReaderView;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** How far one reader's check and its plan have come, and what has held them up. */
final class CheckProgress {
  static final String MOVING = "change the partitions";

  /** A reader that has not taken a plan for this long is paused, or does not poll. */
  private static final long OVERDUE_MILLIS = 60_000;

  @Getter private long lastGoodCheck = Gauges.UNKNOWN;

  /** The same plan is then offered again only after the next check. */
  @Getter private boolean movesFailed;

  private long endedStep;
  private long awaitedStep;
  private boolean awaited;
  private boolean endUntold;
  private long offeredSince = Decision.NEVER;
  private @Nullable Finding unanswered;
  private @Nullable Finding late;
  private @Nullable Finding notMoved;

  /** The job waits for a check that is asked for from this step on. */
  void await(long step) {
    awaitedStep = step;
    awaited = true;
  }

  /** Asks for a new check. A job waits for it only if it waited for the last. */
  void renew(long step) {
    awaitedStep = step;
  }

  void timedOut(Set<String> topics, Settings settings) {
    late = StreamFindings.late(topics, settings.timeoutMillis());
  }

  void answered(Set<String> topics, @Nullable String failure) {
    movesFailed = false;
    unanswered = failure == null ? null : StreamFindings.unanswered(topics, failure);
  }

  void answeredWhole(long now) {
    lastGoodCheck = now;
  }

  void ended(long step) {
    endedStep = step;
    endUntold = true;
  }

  void moved() {
    notMoved = null;
  }

  void moveFailed(String cause) {
    movesFailed = true;
    notMoved = StreamFindings.notApplied(MOVING, cause);
  }

  /** Whether the cluster has failed, or the job has given up waiting for it. */
  boolean lacksAnAnswer() {
    return unanswered != null || late != null;
  }

  boolean isOverdue(long now) {
    return now - OVERDUE_MILLIS >= offeredSince;
  }

  /** Keeps the job waiting for a check that it has asked for, if there is anything to check. */
  Decision decide(ReaderView reader, boolean topicsAwaitAnswers, boolean hasTopics) {
    Decision decision = new Decision();
    boolean pending = endedStep < awaitedStep || (!reader.clusterFailed() && topicsAwaitAnswers);
    if (reader.answeredStep() < awaitedStep || reader.clusterFailed()) {
      decision.needAnswer(reader, awaitedStep, false);
    }
    awaited &= pending;
    decision.unfinished |= pending;
    decision.waiting = awaited && hasTopics;
    return decision;
  }

  void noLongerLate() {
    late = null;
  }

  /** Notes whether a plan is on offer. Returns when it will be overdue, or else never. */
  long offered(boolean hasPlan, long now) {
    offeredSince = hasPlan ? Math.min(offeredSince, now) : Decision.NEVER;
    return hasPlan && !isOverdue(now) ? offeredSince + OVERDUE_MILLIS : Decision.NEVER;
  }

  /** Whether a check has ended since the last call. */
  boolean takeEnd() {
    boolean had = endUntold;
    endUntold = false;
    return had;
  }

  List<Finding> conditions() {
    return Stream.of(unanswered, late, notMoved)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }
}
