package dev.rollcall.core;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.NamedRange;
import dev.rollcall.boot.settings.RangeList;
import dev.rollcall.core.partitions.LogSamples;
import dev.rollcall.core.partitions.MisspeltTopics;
import dev.rollcall.core.partitions.ShareEnforcer;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.replay.ReplayFindings;
import dev.rollcall.core.replay.Replays;
import dev.rollcall.core.sizes.FetchSizes;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;

/** One decision on one reader: whether it waits, what it is offered, and whether it is OK. */
@RequiredArgsConstructor
final class ReaderSteps {
  private final ReaderState reader;
  private final MisspeltTopics misspelt;

  /** Whether any reader in the JVM has what a range names. */
  private final Predicate<NamedRange> isRead;

  private final Decision all = new Decision();
  private final ReaderStatus status = new ReaderStatus();

  ReaderStatus decide() {
    ReaderContext context = reader.context;
    CheckProgress check = reader.check;
    boolean overdue = check.isOverdue(context.now());
    if (context.settings().mode() != Mode.OFF) {
      decideTopics(overdue);
      decideFetchSize();
      holdBackForMisspeltTopics();
      noteConditions();
      sayWhetherOk();
    }
    if (check.movesFailed()) {
      all.moves.clear();
    }
    status.moves.putAll(all.moves);
    status.waiting = all.waiting;
    all.wakeAt(check.offered(status.hasPlan(), context.now()));
    boolean sampling =
        reader.checked().stream()
            .anyMatch(topic -> topic.samples.areOut() || topic.replays.awaitsAnswers());
    status.checkEnded =
        !status.waiting && !sampling && (overdue || !status.hasPlan()) && check.takeEnd();
    boolean hasNews = false;
    for (TopicState topic : reader.topics.values()) {
      // A kill before the next check would hide a loss.
      hasNews |= topic.history.takeNews();
    }
    if (status.checkEnded || hasNews) {
      status.snapshot = Snapshots.of(reader);
      status.snapshot.urgent(hasNews);
    }
    reader.decision = all;
    status.findings.addAll(findingsOf(reader));
    status.gauges.put(Gauge.LAST_GOOD_CHECK, check.lastGoodCheck());
    return status;
  }

  static ReaderStatus lastWords(ReaderState reader) {
    ReaderStatus status = new ReaderStatus();
    reader.ok = isClear(reader) ? reader.ok : null;
    status.snapshot = Snapshots.of(reader);
    status.findings.addAll(findingsOf(reader));
    return status;
  }

  private void decideTopics(boolean overdue) {
    ReaderContext context = reader.context;
    for (TopicState topic : reader.topics.values()) {
      if (context.settings().excludes(topic.name())) {
        topic.withdraw();
        topic.apply(TopicState.Step.SHARE, ShareEnforcer.excluded(topic.held));
      } else {
        all.include(new TopicSteps(topic, overdue, status).decide());
      }
    }
    List<TopicState> checked = reader.checked();
    all.include(
        reader.check.decide(
            context,
            checked.stream().anyMatch(TopicState::awaitsSecondAnswer),
            context.spec().pattern() != null || !checked.isEmpty()));
    reader.nearLogStart = new HashSet<>();
    if (context.spec().readerType.readsInBatches() && context.settings().repairs()) {
      reader.nearLogStart.addAll(all.moves.keySet());
      reader.nearLogStart.removeAll(AssignmentChange.of(AssignmentChange.Kind.WITHHOLD, all.moves));
      reader.nearLogStart.addAll(status.catchingUp);
      reader.nearLogStart.addAll(status.replays.keySet());
    }
  }

  private void decideFetchSize() {
    List<TopicView> topics = reader.checkedViews();
    status.raise = reader.sizes.decide(reader.context, topics);
    status.stalled.addAll(reader.sizes.stalled(reader.context, topics));
    all.wantsRetry |= reader.sizes.expectsAStall();
    long limit = reader.context.settings().checksFetch() ? FetchSizes.largestLimit(topics) : 0;
    status.gauges.put(Gauge.FETCH_SIZE, reader.sizes.fetcher().fetchSize());
    status.gauges.put(Gauge.FETCH_LIMIT, limit > 0 ? limit : Gauges.UNKNOWN);
  }

  private void holdBackForMisspeltTopics() {
    Decision names = misspelt.decide(reader.checkedViews());
    all.include(names);
    if (names.unfinished) {
      all.moves.values().removeIf(move -> move.kind != AssignmentChange.Kind.WITHHOLD);
      status.raise = null;
      status.replays.clear();
    }
  }

  private void noteConditions() {
    if (!all.waiting || reader.context.clusterFailed) {
      reader.check.noLongerLate();
    }
    List<TopicState> checked = reader.checked();
    Set<String> absent = new TreeSet<>();
    checked.stream()
        .filter(topic -> topic.held.isAbsent())
        .forEach(topic -> absent.add(topic.name()));
    reader.conditions.clear();
    if (!absent.isEmpty() && reader.context.spec().pattern() == null) {
      reader.conditions.add(StreamFindings.absent(absent));
    }
    if (!checked.isEmpty()) {
      reader.conditions.addAll(StreamFindings.badSettings(reader.context.settings()));
    }
    if (!all.waiting
        && all.moves.isEmpty()
        && checked.stream().allMatch(topic -> topic.held.known() != null)) {
      refuseUnread(Replays.REPLAY, reader.context.settings().replay());
      refuseUnread(Replays.ACCEPT, reader.context.settings().accept());
    }
  }

  private void refuseUnread(String setting, RangeList list) {
    list.ranges().stream()
        .filter(isRead.negate())
        .forEach(
            range ->
                reader.conditions.add(
                    ReplayFindings.refused(
                        setting,
                        range,
                        "no reader that it checks in this JVM reads that "
                            + (range.partition() == NamedRange.ALL ? "topic" : "partition"))));
  }

  /** Keeps an OK across rebalances, so that it is not logged again. Any problem ends it. */
  private void sayWhetherOk() {
    ReaderContext context = reader.context;
    Map<String, Integer> counts = new TreeMap<>();
    List<PartitionState> states = new ArrayList<>();
    for (TopicView topic : reader.checkedViews()) {
      TopicInfo known = topic.known();
      if (known != null) {
        counts.put(topic.name(), known.count());
        states.addAll(known.states(topic.positions()));
      }
    }
    boolean assigned = context.everAssigned || context.spec().readerType.hidesAssignment();
    boolean isFine =
        isClear(reader)
            && all.moves.isEmpty()
            && status.raise == null
            && !counts.isEmpty()
            && !context.lastBatchFailed;
    if (isFine && assigned && !all.unfinished) {
      reader.ok =
          StreamFindings.ok(
              context.spec().readerType,
              counts,
              states,
              reader.checkedViews().stream().anyMatch(LogSamples::mayHideGaps),
              context.settings());
    } else if (!isFine || all.endsOk) {
      reader.ok = null;
    }
  }

  /** Whether nothing is wrong now. A warning about what was mended does not count. */
  private static boolean isClear(ReaderState reader) {
    return reader.outbox.notices().stream().noneMatch(notice -> notice.level() == Level.ERROR)
        && conditionsOf(reader).stream().allMatch(finding -> finding.level() == Level.INFO);
  }

  private static List<Finding> conditionsOf(ReaderState reader) {
    List<Finding> conditions = reader.check.conditions();
    conditions.addAll(reader.outbox.doubts(reader.context.settings()));
    reader.topics.values().forEach(topic -> topic.conditions.values().forEach(conditions::addAll));
    conditions.addAll(reader.conditions);
    conditions.addAll(reader.sizes.conditions());
    return conditions;
  }

  /** The worst first. */
  private static List<Finding> findingsOf(ReaderState reader) {
    List<Finding> findings = new ArrayList<>(reader.outbox.notices());
    findings.addAll(conditionsOf(reader));
    Optional.ofNullable(reader.ok).ifPresent(findings::add);
    findings.replaceAll(
        finding -> {
          TopicState topic = finding.topic() == null ? null : reader.topics.get(finding.topic());
          return topic == null ? finding : topic.lag.withTimes(topic.lagInput(), finding);
        });
    findings.sort(Comparator.comparing(Finding::level).reversed());
    return findings;
  }
}
