package dev.rollcall.core;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.rules.Caller;
import dev.rollcall.core.rules.LagRules;
import dev.rollcall.core.rules.LagWords;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** How far one reader is behind in one topic, in records and in time. */
@RequiredArgsConstructor
final class Lag {
  private static final long SHORTEST_SPAN_MILLIS = 2_000;

  /** A receiver shows its offsets only in its commits, by default once a minute. */
  private static final long SPAN_OF_COMMITS_MILLIS = 120_000;

  private static final int CHECKS_BETWEEN_LOOKS = 10;

  private final TopicState topic;
  private final Map<Integer, PartitionTimes> times = new HashMap<>();
  private final Map<Partition, LogSample> firsts = new HashMap<>();
  private LostWindow lost = new LostWindow(this::timesOf);
  private @Nullable TimestampRequest asked;
  private @Nullable TopicInfo lastCheck;

  /** What the last measure rested on. It is costly, and not taken again for each poll. */
  private List<?> grounds = Collections.emptyList();

  private List<PartitionState> states = Collections.emptyList();
  private LagSnapshot measured = new LagSnapshot();

  /** A reader that keeps up, or has nothing to read, asks for nothing. */
  void addTo(LookupRequest request) {
    TopicInfo known = lastCheck;
    long now = request.askedAt;
    times.values().forEach(partition -> partition.forgetMarks(now, span()));
    if (topic.reader.spec.offline) {
      return;
    }
    TimestampRequest wanted =
        new TimestampRequest(
            topic.name,
            newPartitions(),
            known == null && topic.reliesOnCommits() ? topic.reader.spec.group : null);
    long pause = CHECKS_BETWEEN_LOOKS * topic.reader.core.settings.discoveryMillis();
    lost.undated.forEach(
        (number, offset) -> {
          if (timesOf(number).isLookDue(offset, now, pause)) {
            wanted.behind.put(number, offset);
          }
        });
    offsets(known).forEach((number, offset) -> ask(wanted, number, offset, now, pause));
    topic.held.forEach(
        (number, partition) -> {
          if ((known == null || !partition.isSettled())
              && partition.choice != null
              && partition.choice >= 0) {
            wanted.positions.putIfAbsent(number, partition.choice);
          }
        });
    asked = wanted;
    request.times.add(wanted);
  }

  private void ask(TimestampRequest wanted, int number, long offset, long now, long pause) {
    PartitionTimes partition = timesOf(number);
    Bounds log = lastCheck == null ? null : lastCheck.bounds.get(number);
    long next = log == null ? offset : Math.max(offset, log.start());
    if (next == offset && partition.seenFrom(offset + 1) == null) {
      wanted.positions.put(number, offset);
    }
    // No job is kept waiting for the age of its own backlog.
    boolean behind = partition.isBehind(next, now, span()) && !topic.reader.decision.status.waiting;
    if ((behind || topic.missing.unread.contains(number))
        && partition.isLookDue(next, now, pause)) {
      wanted.behind.putIfAbsent(number, next);
    }
  }

  /** Those beyond all that the reader and its kin have or know of. */
  private IntPredicate newPartitions() {
    if (topic.readerType().subscribes()
        || !topic.readerType().isJudged()
        || topic.reader.spec.caller == Caller.SELF_DISCOVERING) {
      return number -> false;
    }
    int count = lastCheck == null ? 0 : lastCheck.count();
    for (ReaderState kin : topic.reader.core.kinOf(topic.reader)) {
      TopicState same = kin.topics.get(topic.name);
      count =
          same == null || same.held.isEmpty() ? count : Math.max(count, same.held.lastKey() + 1);
    }
    int first = count;
    Share share = topic.reader.core.settings.shareOf(topic.name);
    return number -> number >= first && (share == null || share.contains(number));
  }

  void decide(Decision decision, TopicInfo known) {
    if (topic.reader.spec.offline) {
      return;
    }
    if (known != lastCheck) {
      takeIn(known);
    }
    List<?> now =
        Arrays.asList(
            known, topic.limits(), topic.held.size(), topic.missing.unread.size(), leavesUnread());
    if (!now.equals(grounds) || measured.records == null) {
      grounds = now;
      states = known.states(offsets(known));
      measured = lagOf(states, known);
      topic.reader.findings.set(topic.scope("expiry"), expiryNear(known));
    }
    topic.reader.findings.amend(topic.name, this::withTimes);
    lost.writeTo(measured);
    LagGauges.add(decision.status.gauges, measured, known.askedAt);
  }

  LagSnapshot record() {
    TopicInfo known = topic.snapshot;
    if (known == null || known != lastCheck) {
      return new LagSnapshot();
    }
    topic.reader.findings.about(topic.name, Code.RECORDS_EXPIRED).forEach(lost::add);
    LagSnapshot lag = lagOf(known.states(offsets(known)), known);
    lost.writeTo(lag);
    return lag;
  }

  private void takeIn(TopicInfo known) {
    if (lastCheck != null && known.layout.replaces(lastCheck.layout)) {
      times.clear();
      lost = new LostWindow(this::timesOf);
    }
    lastCheck = known;
    Map<Integer, Long> offsets = offsets(known);
    Map<Integer, Long> behind = asked == null ? Collections.emptyMap() : asked.behind;
    known.bounds.forEach(
        (number, log) -> {
          Long offset = known.lookedAt.get(number);
          Long wanted = behind.get(number);
          // Of two readers that want a look into one partition, one has to ask again.
          if (offset != null && (wanted == null || offset == Math.max(wanted, log.start()))) {
            boolean stoodThere = wanted != null && !lost.undated.containsKey(number);
            timesOf(number)
                .looked(known.askedAt, offset, log, known.firstRecords.get(number), stoodThere);
          }
          if (topic.held.containsKey(number) || offsets.containsKey(number)) {
            Long read = topic.missing.unread.contains(number) ? null : offsets.get(number);
            timesOf(number).checked(known.askedAt, log, read, span());
          }
        });
  }

  private LagSnapshot lagOf(List<PartitionState> some, TopicInfo known) {
    double gain = 0;
    boolean behind = false;
    boolean gainKnown = true;
    boolean tooEarly = false;
    for (PartitionState state : some) {
      int number = state.partition().number();
      PartitionTimes partition = timesOf(number);
      long next = state.bounds().end() - state.waiting();
      LogSample first = partition.first(next, state.bounds(), known.askedAt, span());
      firsts.put(state.partition(), first == null ? LogSample.UNKNOWN : first);
      boolean unread = topic.missing.unread.contains(number);
      if (LagRules.waits(state, first) && (unread || first == null || partition.isLookedAt())) {
        Double rate = partition.gainRate(offsetOf(state), state.bounds(), known.askedAt);
        behind = true;
        gainKnown &= rate != null && !unread;
        gain += rate == null ? 0 : rate;
        tooEarly |= first == null && !partition.wasTried();
      }
    }
    LagSnapshot lag = LagRules.measure(some, firsts, retention());
    lag.lostUntil = null;
    if (some.isEmpty()) {
      lag.records = null;
    } else if (!behind) {
      lag.catchUpMillis = 0L;
    } else if (gainKnown) {
      LagRules.estimateCatchUp(lag, gain, 1);
    }
    if (tooEarly && !LagRules.NO_TIMESTAMPS.equals(lag.unknownBecause)) {
      lag.unknownBecause = null;
    }
    return lag;
  }

  /** A job that starts on an old backlog and will be through it in time is healthy. */
  private @Nullable Finding expiryNear(TopicInfo known) {
    boolean inTime =
        measured.catchUpMillis != null
            && (measured.expiresAt == null
                || measured.catchUpMillis < measured.expiresAt - known.askedAt);
    boolean leftUnread = leavesUnread();
    List<PartitionState> atRisk = new ArrayList<>();
    for (PartitionState state : states) {
      PartitionTimes partition = timesOf(state.partition().number());
      boolean falling =
          isUnread(state)
              ? leftUnread
              : !inTime && partition.losesGround(offsetOf(state), known.askedAt, span());
      if (falling
          && partition.isLookedAt()
          && topic.reader.spec.caller != Caller.SELF_DISCOVERING) {
        atRisk.add(
            isUnread(state) ? new PartitionState(state.partition(), null, state.bounds()) : state);
      }
    }
    return LagRules.expiryNear(topic.name, atRisk, firsts, retention(), known.askedAt);
  }

  private Finding withTimes(Finding finding) {
    TopicInfo known = topic.snapshot;
    if (known == null) {
      return finding;
    }
    if (finding.code() == Code.RECORDS_EXPIRED) {
      LagSnapshot window = new LagSnapshot();
      lost.add(finding);
      lost.writeTo(window);
      return LagWords.amend(finding, window, known.askedAt);
    }
    boolean added = finding.code() == Code.PARTITIONS_ADDED;
    if (!LagWords.isAboutWaiting(finding.code()) || !finding.subject().isEmpty()) {
      return finding;
    }
    List<PartitionState> meant =
        states.stream()
            .filter(
                state ->
                    added
                        ? topic.progress.isCatchingUp(state.partition().number())
                        : isUnread(state))
            .collect(Collectors.toList());
    return LagWords.amend(finding, lagOf(meant, known), known.askedAt);
  }

  /** The next offset to be processed, in each partition that the reader has or should have. */
  private Map<Integer, Long> offsets(@Nullable TopicInfo known) {
    Map<Integer, Long> offsets = new TreeMap<>(topic.positions());
    if (known != null && topic.readerType().hidesAssignment()) {
      offsets.putAll(known.commits);
    }
    topic.held.forEach(
        (number, partition) -> {
          // A stream's position runs ahead of the batches that wait in its queue.
          Long processed = partition.passed > 0 ? (Long) partition.passed : partition.startedAt;
          if (topic.readerType().readsInBatches() && processed != null) {
            offsets.merge(number, processed, Math::min);
          }
        });
    for (int number : topic.missing.unread) {
      Long resume = topic.progress.earlierOffset(number);
      offsets.put(number, resume == null ? 0 : resume);
    }
    return offsets;
  }

  /** How long a record may wait for a reader that keeps up. Checks come a little early or late. */
  private long span() {
    long usual =
        Math.max(
            topic.reader.core.settings.discoveryMillis() * 3 / 4,
            3 * topic.reader.spec.batchMillis);
    return Math.max(
        usual,
        topic.readerType().hidesAssignment() ? SPAN_OF_COMMITS_MILLIS : SHORTEST_SPAN_MILLIS);
  }

  private Retention retention() {
    TopicLimits limits = topic.limits();
    return limits == null ? Retention.FOR_EVER : limits.retention();
  }

  /** Partitions that are about to be added are unread too, for a moment. */
  private boolean leavesUnread() {
    return !topic.reader.findings.about(topic.name, Code.PARTITIONS_UNREAD).isEmpty();
  }

  private boolean isUnread(PartitionState state) {
    return topic.missing.unread.contains(state.partition().number());
  }

  private PartitionTimes timesOf(int number) {
    return times.computeIfAbsent(number, any -> new PartitionTimes());
  }

  private static long offsetOf(PartitionState state) {
    Long offset = state.offset();
    return offset == null ? 0 : offset;
  }
}
