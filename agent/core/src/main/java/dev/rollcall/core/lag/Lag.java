package dev.rollcall.core.lag;

import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.lookup.TimestampRequest;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** How far one reader is behind in one topic, in records and in time. */
public final class Lag {
  private static final long SHORTEST_SPAN_MILLIS = 2_000;

  /** A receiver shows its offsets only in its commits, by default once a minute. */
  private static final long SPAN_OF_COMMITS_MILLIS = 120_000;

  private static final int CHECKS_BETWEEN_LOOKS = 10;

  private final Map<Integer, PartitionTimes> times = new HashMap<>();
  private final Map<Partition, LogSample> firsts = new HashMap<>();
  private LostWindow lost = new LostWindow(this::timesOf);
  private Map<Integer, Long> askedBehind = Collections.emptyMap();
  private @Nullable TopicInfo lastCheck;

  /** What the last measure rested on. It is costly, and not taken again for each poll. */
  private List<?> grounds = Collections.emptyList();

  private List<PartitionState> states = Collections.emptyList();
  private LagSnapshot measured = new LagSnapshot();
  private @Nullable Finding expiryNear;

  /** A reader's topic, and the partitions of it that nobody in the job reads. */
  @Value
  public static class Input {
    TopicView topic;
    Set<Integer> unread;

    /** Whether they stay so. Partitions that are about to be added are unread too, for a moment. */
    boolean staysUnread;
  }

  /**
   * The timestamps that the next check should bring. A reader that keeps up needs none.
   *
   * @param heldBelow no reader in the JVM has a partition from this one up
   * @param jobWaits no job is kept waiting for the age of its own backlog
   */
  public TimestampRequest request(Input in, int heldBelow, boolean jobWaits) {
    TopicView topic = in.topic;
    long now = topic.reader().now();
    times.values().forEach(partition -> partition.forgetMarks(now, span(topic)));
    TimestampRequest wanted =
        new TimestampRequest(
            topic.name(),
            firstUnread(topic, heldBelow),
            topic.share(),
            lastCheck == null && topic.reliesOnCommits() ? topic.spec().group : null);
    long pause = CHECKS_BETWEEN_LOOKS * topic.settings().discoveryMillis();
    lost.undated.forEach(
        (number, offset) -> {
          if (timesOf(number).isLookDue(offset, now, pause)) {
            wanted.behind.put(number, offset);
          }
        });
    offsets(in, lastCheck)
        .forEach(
            (number, offset) -> {
              PartitionTimes partition = timesOf(number);
              Bounds log = lastCheck == null ? null : lastCheck.bounds.get(number);
              long next = log == null ? offset : Math.max(offset, log.start());
              if (next == offset && partition.seenFrom(offset + 1) == null) {
                wanted.positions.put(number, offset);
              }
              boolean behind = partition.isBehind(next, now, span(topic)) && !jobWaits;
              if ((behind || in.unread.contains(number)) && partition.isLookDue(next, now, pause)) {
                wanted.behind.putIfAbsent(number, next);
              }
            });
    topic
        .held()
        .forEach(
            (number, partition) -> {
              Long choice = partition.choice();
              if ((lastCheck == null || !partition.isSettled()) && choice != null && choice >= 0) {
                // Stored offsets get one check, so whatever waits behind them is looked at.
                (topic.spec().isOffline() ? wanted.behind : wanted.positions)
                    .putIfAbsent(number, choice);
              }
            });
    askedBehind = wanted.behind;
    return wanted;
  }

  /** Measures the lag, and warns of records that may expire before they are read. */
  public Decision decide(Input in, TopicInfo known) {
    TopicView topic = in.topic;
    if (lastCheck == null || lastCheck.step != known.step) {
      takeIn(in, known);
    }
    lastCheck = known;
    List<?> now =
        Arrays.asList(
            known.step, topic.limits(), topic.held().size(), in.unread.size(), in.staysUnread);
    if (!now.equals(grounds) || measured.records == null) {
      grounds = now;
      states = known.states(offsets(in, known));
      measured = lagOf(in, states, known);
      expiryNear = expiryNear(in, known);
    }
    lost.writeTo(measured);
    Decision decision = new Decision();
    if (expiryNear != null) {
      decision.conditions.add(expiryNear);
    }
    return decision;
  }

  /** Adds the last measure to its reader's gauges. */
  public void addTo(Map<Gauges.Gauge, Long> gauges, TopicInfo known) {
    LagGauges.add(gauges, measured, known.askedAt);
  }

  /** These offsets were deleted unread. */
  public void expired(TopicRanges gone) {
    gone.forEachRange(lost::add);
  }

  public LagSnapshot snapshot(Input in) {
    TopicInfo known = in.topic.known();
    if (known == null || lastCheck == null || known.step != lastCheck.step) {
      return new LagSnapshot();
    }
    LagSnapshot lag = lagOf(in, known.states(offsets(in, known)), known);
    lost.writeTo(lag);
    return lag;
  }

  /** The finding, with the age of the records that it is about. */
  public Finding withTimes(Input in, Finding finding) {
    TopicInfo known = in.topic.known();
    if (known == null || lastCheck == null || !finding.takesTimes()) {
      return finding;
    }
    if (finding.code() == Code.RECORDS_EXPIRED) {
      LagSnapshot window = new LagSnapshot();
      lost.writeTo(window);
      return LagWords.amend(finding, window, known.askedAt);
    }
    IntPredicate isMeant =
        finding.code() == Code.PARTITIONS_ADDED
            ? in.topic.progress()::isCatchingUp
            : in.unread::contains;
    List<PartitionState> meant =
        states.stream()
            .filter(state -> isMeant.test(state.partition().number()))
            .collect(Collectors.toList());
    return LagWords.amend(finding, lagOf(in, meant, known), known.askedAt);
  }

  /** From here up, any partition is beyond all that the reader and its siblings have or know of. */
  private int firstUnread(TopicView topic, int heldBelow) {
    if (topic.type().subscribes()
        || !topic.type().isJudged()
        || topic.spec().caller() == Caller.SELF_DISCOVERING) {
      return Integer.MAX_VALUE;
    }
    return topic.spec().isOffline()
        ? 0
        : Math.max(heldBelow, lastCheck == null ? 0 : lastCheck.count());
  }

  private void takeIn(Input in, TopicInfo known) {
    if (lastCheck != null
        && (known.layout.replaces(lastCheck.layout) || known.count() < lastCheck.count())) {
      times.clear();
      lost = new LostWindow(this::timesOf);
    }
    known.lookedAt.forEach(
        (number, offset) -> {
          Bounds log = Objects.requireNonNull(known.bounds.get(number));
          Long wanted = askedBehind.get(number);
          // Of two readers that want a look into one partition, one has to ask again.
          if (wanted == null || offset == Math.max(wanted, log.start())) {
            boolean stoodThere = wanted != null && !lost.undated.containsKey(number);
            timesOf(number)
                .looked(known.askedAt, offset, log, known.firstRecords.get(number), stoodThere);
          }
        });
    Map<Integer, Long> offsets = offsets(in, known);
    Set<Integer> followed = new HashSet<>(in.topic.held().keySet());
    followed.addAll(offsets.keySet());
    for (PartitionState state : known.states(followed, offsets)) {
      int number = state.partition().number();
      timesOf(number)
          .checked(
              known.askedAt,
              state.bounds(),
              in.unread.contains(number) ? null : state.offset(),
              span(in.topic));
    }
  }

  private LagSnapshot lagOf(Input in, List<PartitionState> some, TopicInfo known) {
    double gain = 0;
    boolean behind = false;
    boolean gainKnown = true;
    boolean tooEarly = false;
    for (PartitionState state : some) {
      int number = state.partition().number();
      PartitionTimes partition = timesOf(number);
      long next = state.bounds().end() - state.waiting();
      LogSample first = partition.first(next, state.bounds(), known.askedAt, span(in.topic));
      firsts.put(state.partition(), first == null ? LogSample.UNKNOWN : first);
      boolean unread = in.unread.contains(number);
      if (LagRules.waits(state, first) && (unread || first == null || partition.isLookedAt())) {
        Double rate = partition.gainRate(offsetOf(state), state.bounds(), known.askedAt);
        behind = true;
        gainKnown &= rate != null && !unread;
        gain += rate == null ? 0 : rate;
        tooEarly |= first == null && !partition.wasTried();
      }
    }
    LagSnapshot lag = LagRules.measure(some, firsts, retention(in.topic));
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

  /**
   * A job that starts on an old backlog and will be through it in time is healthy. Of stored
   * offsets, it is not known that they move at all.
   */
  private @Nullable Finding expiryNear(Input in, TopicInfo known) {
    TopicView topic = in.topic;
    boolean inTime =
        measured.catchUpMillis != null
            && (measured.expiresAt == null
                || measured.catchUpMillis < measured.expiresAt - known.askedAt);
    List<PartitionState> atRisk = new ArrayList<>();
    for (PartitionState state : states) {
      PartitionTimes partition = timesOf(state.partition().number());
      boolean unread = in.unread.contains(state.partition().number());
      boolean falling =
          topic.spec().isOffline()
              || (unread
                  ? in.staysUnread
                  : !inTime && partition.losesGround(offsetOf(state), known.askedAt, span(topic)));
      if (falling && partition.isLookedAt() && topic.spec().caller() != Caller.SELF_DISCOVERING) {
        atRisk.add(unread ? new PartitionState(state.partition(), null, state.bounds()) : state);
      }
    }
    return LagRules.expiryNear(topic.name(), atRisk, firsts, retention(topic), known.askedAt);
  }

  /** The next offset to be processed, in each partition that the reader has or should have. */
  private static Map<Integer, Long> offsets(Input in, @Nullable TopicInfo known) {
    TopicView topic = in.topic;
    Map<Integer, Long> offsets = topic.positions();
    if (known != null && topic.type().hidesAssignment()) {
      offsets.putAll(known.commitsOf(topic.spec().group));
    }
    topic
        .held()
        .forEach(
            (number, partition) -> {
              // A stream's position runs ahead of the batches that wait in its queue.
              Long processed =
                  partition.passed() > 0 ? (Long) partition.passed() : partition.startedAt();
              if (topic.type().readsInBatches() && processed != null) {
                offsets.merge(number, processed, Math::min);
              }
            });
    for (int number : in.unread) {
      Long resume = topic.progress().earlierOffset(number);
      offsets.put(number, resume == null ? 0 : resume);
    }
    return offsets;
  }

  /** How long a record may wait for a reader that keeps up. Checks come a little early or late. */
  private static long span(TopicView topic) {
    long usual =
        Math.max(topic.settings().discoveryMillis() * 3 / 4, 3 * topic.spec().batchMillis());
    return Math.max(
        usual, topic.type().hidesAssignment() ? SPAN_OF_COMMITS_MILLIS : SHORTEST_SPAN_MILLIS);
  }

  private static Retention retention(TopicView topic) {
    TopicLimits limits = topic.limits();
    return limits == null ? Retention.FOR_EVER : limits.retention();
  }

  private PartitionTimes timesOf(int number) {
    return times.computeIfAbsent(number, any -> new PartitionTimes());
  }

  private static long offsetOf(PartitionState state) {
    Long offset = state.offset();
    return offset == null ? 0 : offset;
  }
}
