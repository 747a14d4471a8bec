package dev.rollcall.core.replay;

import static dev.rollcall.model.OffsetOutcome.BETWEEN_RUNS;
import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.REPLAYED;

import dev.rollcall.boot.settings.RangeList;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.partitions.LogSamples;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.core.reader.RangeFindings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Map;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;

/**
 * Works out what is left to replay in one topic, offers it to the reader, and tells the progress.
 */
@RequiredArgsConstructor
public final class Replays {
  public static final String REPLAY = "rollcall.replay";
  public static final String ACCEPT = "rollcall.accept";

  /** After the job has waited for the ledger in vain. */
  private static final long PAUSE_MILLIS = 10_000;

  private final OffsetTracker history;
  private final DetourLog detours;

  private RequestedRanges toReplay = new RequestedRanges(REPLAY, RangeList.NONE, 0);
  private RequestedRanges toAccept = new RequestedRanges(ACCEPT, RangeList.NONE, 0);
  private TopicRanges named = new TopicRanges();
  private ReplayProgress progress = new ReplayProgress();

  /** What this run had processed when the request came. */
  private TopicRanges beforeRequest = new TopicRanges();

  /** Offsets that a consumer has passed on a detour without a record, and the step of the last. */
  private final TopicRanges jumps = new TopicRanges();

  private long jumpedStep;
  private long pausedUntil;
  private long lastActiveStep;

  /** A decision, and what the reader may take next. */
  public static final class Result {
    public final Decision decision = new Decision();
    public final Map<Integer, OffsetRange> next = new TreeMap<>();
    public long remaining;
    public long read;
  }

  public void foundByTime(Request.FindByTime search, Map<Partition, Long> offsets) {
    toReplay.foundByTime(search, offsets);
  }

  public void forgetRequests() {
    toReplay.forgetRequests();
  }

  /** Whether it is too early to say what a setting's ranges come to. */
  public boolean awaitsAnswers() {
    return toReplay.isOpen() || toAccept.isOpen();
  }

  /** The job has processed these on a detour. */
  public void read(int number, OffsetRange range) {
    history.replayed(number, range);
    noteRead(number, range);
    progress.read(number, range);
    detours.advanced(number);
  }

  public void jumped(int number, OffsetRange jump, long step) {
    jumps.add(number, jump);
    jumpedStep = step;
  }

  public void ended(TopicView topic, int number, DetourEnd how) {
    detours.ended(number, how);
    pausedUntil = how == DetourEnd.UNUSED ? topic.reader().now() + PAUSE_MILLIS : pausedUntil;
  }

  /** Notes when a setting has changed, whether or not the cluster has answered. */
  public void takeRequests(TopicView topic) {
    Settings settings = topic.settings();
    if (!toReplay.list.equals(settings.replay())) {
      toReplay = new RequestedRanges(REPLAY, settings.replay(), topic.reader().step());
      beforeRequest = history.processedInThisRun();
      named = new TopicRanges();
      progress = new ReplayProgress();
    }
    if (!toAccept.list.equals(settings.accept())) {
      toAccept = new RequestedRanges(ACCEPT, settings.accept(), topic.reader().step());
    }
  }

  /** It comes before the losses are told, so that one which is accepted is never said. */
  public Decision accept(TopicView topic, TopicInfo known) {
    Decision decision = new Decision();
    toAccept.resolve(topic, known, decision).forEachRange(history::accepted);
    return decision;
  }

  /** The last argument says whether the ledger can be written now. */
  public Result decide(
      TopicView topic,
      TopicInfo known,
      LedgerStatus ledger,
      LogSamples samples,
      boolean ledgerWorks) {
    Result result = new Result();
    Decision decision = result.decision;
    RangeList asked = topic.settings().replay();
    judgeJumps(topic, known, decision);
    if (!asked.isEmpty() && !ledger.isLoading()) {
      named = toReplay.resolve(topic, known, decision);
      progress.mayBeCut(toReplay.mayBeCut);
      TopicRanges wanted = wanted(topic, decision);
      String whyNot = RangeFindings.whyNoReplay(topic.spec(), topic.settings());
      if (wanted.isEmpty()) {
        sayWhenDone(topic, decision);
      } else if (whyNot != null) {
        decision.conditions.add(ReplayFindings.impossible(topic, whyNot, wanted));
      } else if (!topic.settings().repairs()) {
        decision.conditions.add(
            ReplayFindings.wouldRead(
                topic,
                wanted,
                wanted
                    .map((number, ranges) -> ranges.minus(history.of(PROCESSED, number)))
                    .size()));
      } else {
        offer(topic, withoutObstacles(topic, wanted, samples, decision), ledgerWorks, result);
      }
    }
    history.isReplaying(result.remaining > 0);
    lastActiveStep = result.remaining > 0 ? topic.reader().step() : lastActiveStep;
    if (result.remaining == 0 && known.step < lastActiveStep) {
      // A whole check follows, so that the gauges and a waiting attach command hear of the end.
      decision.needAnswer(topic.reader(), lastActiveStep, false);
    }
    result.read = progress.count();
    return result;
  }

  /** What the setting asks for, and lies behind the reader. */
  private TopicRanges wanted(TopicView topic, Decision decision) {
    if (topic.settings().repairs() && !named.isEmpty()) {
      // The job has come to these by itself.
      history
          .processedInThisRun()
          .map((number, all) -> all.minus(beforeRequest.of(number)))
          .forEachRange(this::noteRead);
    }
    TopicRanges wanted = named.map((number, ranges) -> openOf(topic, number, ranges));
    if (topic.settings().replay().hasSkipped()) {
      history
          .skippedBehind(topic)
          .forEach(
              (number, skipped) -> {
                if (topic.held().containsKey(number)) {
                  wanted.put(
                      number,
                      wanted
                          .of(number)
                          .plus(
                              skipped
                                  .minus(history.of(BETWEEN_RUNS, number))
                                  .minus(history.of(PROCESSED, number))));
                }
              });
    }
    progress.lost(topic.name(), history).ifPresent(decision.notices::add);
    return wanted;
  }

  private Ranges openOf(TopicView topic, int number, Ranges ranges) {
    Ranges open = ranges.minus(history.of(REPLAYED, number));
    progress.expired(number, open.within(deleted(topic, number)));
    boolean isSeen = topic.type().takesDetours() && history.positions().hasStarted(number);
    return open.within(
        new OffsetRange(
            deleted(topic, number).until(),
            isSeen ? history.positions().offsetIn(number) : Long.MAX_VALUE));
  }

  private void noteRead(int number, OffsetRange range) {
    named.of(number).within(range).list().forEach(done -> history.needsNoReplay(number, done));
  }

  private static OffsetRange deleted(TopicView topic, int number) {
    Bounds log = topic.log(number);
    return new OffsetRange(0, log == null ? 0 : log.start());
  }

  /** Leaves out, and tells of, the ranges that have failed or would. */
  private TopicRanges withoutObstacles(
      TopicView topic, TopicRanges wanted, LogSamples samples, Decision decision) {
    TopicRanges stopped = new TopicRanges();
    TopicRanges withGaps = new TopicRanges();
    TopicRanges tooMany = new TopicRanges();
    TopicRanges left = new TopicRanges();
    wanted.forEachRange(
        (number, range) -> {
          if (detours.givenUp(topic, number).overlaps(range)) {
            stopped.add(number, range);
          } else if (samples.showGapsToFail(topic, number)
              && !topic.settings().insistsOn(topic.name())) {
            withGaps.add(number, range);
          } else {
            (!named.of(number).overlaps(range) || fitsTheLedger(topic, number) ? left : tooMany)
                .add(number, range);
          }
        });
    ReplayFindings.obstacles(topic, stopped, withGaps, tooMany).forEach(decision.conditions::add);
    return left;
  }

  /** A range that the ledger forgot would be read again at each start. */
  private boolean fitsTheLedger(TopicView topic, int number) {

    return history
            .of(REPLAYED, number)
            .plus(named.of(number))
            .minus(deleted(topic, number))
            .list()
            .size()
        < Ranges.MAX_RANGES;
  }

  private void offer(TopicView topic, TopicRanges left, boolean ledgerWorks, Result result) {
    result.remaining = left.size();
    if (left.isEmpty()) {
      return;
    }
    result.decision.conditions.add(progress.replaying(topic.name(), left, ledgerWorks));
    if (topic.reader().now() < pausedUntil) {
      result.decision.wakeAt(pausedUntil);
    } else if (ledgerWorks && !topic.reader().lastBatchFailed()) {
      left.forEach(
          (number, ranges) -> {
            if (topic.held(number).phase() == Phase.READING
                && topic.log(number) != null
                && history.positions().hasStarted(number)
                && !detours.isUnderWay(number)
                && jumps.of(number).isEmpty()) {
              result.next.put(number, ranges.list().get(0));
            }
          });
    }
  }

  private void sayWhenDone(TopicView topic, Decision decision) {
    boolean isNamed =
        topic.settings().replay().ranges().stream()
                .anyMatch(range -> range.topic().equals(topic.name()) && range.isByTime())
            || !named.isEmpty();
    if ((progress.count() > 0 || (isNamed && decision.conditions.isEmpty()))
        && !awaitsAnswers()
        && !decision.wantsRetry) {
      decision.conditions.add(progress.replayed(topic.name()));
    }
  }

  /** A client is reset only from outside the log, so a jump from inside it passed no record. */
  private void judgeJumps(TopicView topic, TopicInfo known, Decision decision) {
    for (int number : new ArrayList<>(jumps.partitions())) {
      Bounds log = topic.log(number);
      if (detours.isUnderWay(number)) {
        continue;
      }
      if (log == null || known.step < jumpedStep) {
        decision.needAnswer(topic.reader(), jumpedStep, false);
      } else {
        jumps.of(number).list().stream()
            .filter(jump -> jump.from() >= log.start())
            .forEach(jump -> read(number, jump));
        jumps.put(number, Ranges.NONE);
      }
    }
  }
}
