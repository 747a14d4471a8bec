package dev.rollcall.core;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.rules.StreamFindings;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Gauges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Puts one reader's decisions together: whether it waits, what it is offered, and if it is OK. */
final class Verdict {
  static final String MOVING = "change the partitions";

  static final String OK = "verdict";
  private static final String DELAY = "delay";

  /** A reader that has not taken a plan for this long is paused, or does not poll. */
  private static final long OVERDUE_MILLIS = 60_000;

  private final ReaderState reader;
  private long answeredStep;
  private long endedStep;
  private long awaitedStep;
  private boolean awaited;
  private boolean checkUntold;
  private boolean clusterFailed;
  private boolean movesFailed;

  private long lastGoodCheck = Gauges.UNKNOWN;
  private long offeredSince = Decision.NEVER;

  Verdict(ReaderState reader) {
    this.reader = reader;
  }

  void awaitCheck() {
    awaitedStep = reader.core.step;
    awaited = true;
  }

  void waitTimedOut() {
    if (reader.decision.status.waiting && !clusterFailed) {
      reader.findings.set(
          DELAY, StreamFindings.late(reader.topics.keySet(), reader.core.settings.timeoutMillis()));
    }
  }

  void answered(LookupRequest request, @Nullable String failure) {
    answeredStep = request.step;
    clusterFailed = failure != null;
    movesFailed = false;
    reader.findings.set(
        "cluster",
        failure == null ? null : StreamFindings.unanswered(reader.topics.keySet(), failure));
    if (!clusterFailed && reader.checked().stream().noneMatch(topic -> topic.absent)) {
      lastGoodCheck = reader.core.now;
    }
  }

  void checkEnded(long step) {
    endedStep = step;
    checkUntold = true;
  }

  /** The same plan is offered again only after the next check. */
  void moveFailed(Throwable failure) {
    movesFailed = true;
    reader.findings.set(MOVING, StreamFindings.notApplied(MOVING, failure));
  }

  Decision decide() {
    Decision decision =
        new Decision(reader.core.settings, reader.core.now, answeredStep, clusterFailed);
    ReaderStatus status = decision.status;
    boolean overdue = decision.now - OVERDUE_MILLIS >= offeredSince;
    if (decision.settings.mode() != Mode.OFF) {
      decideTopics(decision, overdue);
      sayWhetherOk(decision);
    }
    if (movesFailed) {
      status.moves.clear();
    }
    offeredSince = status.hasPlan() ? Math.min(offeredSince, decision.now) : Decision.NEVER;
    if (status.hasPlan() && !overdue) {
      decision.wakeAt(offeredSince + OVERDUE_MILLIS);
    }
    status.checkEnded =
        checkUntold && !status.waiting && !decision.sampling && (overdue || !status.hasPlan());
    checkUntold &= !status.checkEnded;
    boolean hasNews = false;
    for (TopicState topic : reader.topics.values()) {
      // A kill before the next check would hide a loss.
      hasNews |= topic.account.takeNews();
    }
    status.record = status.checkEnded || hasNews ? Recording.of(reader) : null;
    status.findings.addAll(reader.findings.all());
    status.gauges.put(Gauges.Gauge.LAST_GOOD_CHECK, lastGoodCheck);
    return decision;
  }

  ReaderStatus lastWords() {
    if (!reader.findings.isClear()) {
      reader.findings.clear(OK);
    }
    ReaderStatus status = new ReaderStatus();
    status.record = Recording.of(reader);
    status.findings.addAll(reader.findings.all());
    return status;
  }

  private void decideTopics(Decision decision, boolean overdue) {
    ReaderStatus status = decision.status;
    List<TopicState> checked = reader.checked();
    Set<String> absent = new TreeSet<>();
    boolean pending = endedStep < awaitedStep;
    for (TopicState topic : reader.topics.values()) {
      if (decision.settings.excludes(topic.name)) {
        topic.withdraw();
        topic.narrowing.excluded();
        continue;
      }
      topic.decide(decision, overdue);
      pending |= !clusterFailed && topic.awaitsSecondAnswer();
      if (topic.absent && reader.spec.pattern == null) {
        absent.add(topic.name);
      }
    }
    if (answeredStep < awaitedStep || clusterFailed) {
      decision.needAnswer(awaitedStep, false);
    }
    awaited &= pending;
    decision.unfinished |= pending;
    status.waiting |= awaited && (reader.spec.pattern != null || !checked.isEmpty());
    reader.size.offer(status);
    reader.core.misspelt.holdBack(decision, reader);
    if (!status.waiting || clusterFailed) {
      reader.findings.clear(DELAY);
    }
    reader.findings.set("absent", absent.isEmpty() ? null : StreamFindings.absent(absent));
    reader.findings.set(
        "settings",
        checked.isEmpty()
            ? Collections.emptyList()
            : StreamFindings.badSettings(decision.settings));
  }

  /** An OK outlasts a rebalance, or each would say it again, but nothing that casts doubt on it. */
  private void sayWhetherOk(Decision decision) {
    Map<String, Integer> counts = new TreeMap<>();
    List<PartitionState> states = new ArrayList<>();
    for (TopicState topic : reader.checked()) {
      TopicInfo snapshot = topic.snapshot;
      if (snapshot != null) {
        counts.put(topic.name, snapshot.count());
        states.addAll(snapshot.states(topic.positions()));
      }
    }
    boolean assigned = reader.everAssigned || reader.spec.readerType.hidesAssignment();
    if (!reader.findings.isClear()
        || decision.status.hasPlan()
        || counts.isEmpty()
        || reader.hasFailed()) {
      reader.findings.clear(OK);
    } else if (assigned && !decision.unfinished) {
      reader.findings.set(
          OK,
          StreamFindings.ok(
              reader.spec.readerType,
              counts,
              states,
              reader.checked().stream().anyMatch(topic -> topic.samples.mayHideGaps()),
              decision.settings));
    }
  }
}
