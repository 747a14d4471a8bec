package dev.rollcall.core.step;

import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What one step returns: what should change, what should be said, and what it still lacks. */
public final class Decision {
  public static final long NEVER = Long.MAX_VALUE;

  /** For the job's own thread to make. */
  public final Map<Partition, AssignmentChange> moves = new TreeMap<>();

  public final List<Request> requests = new ArrayList<>();

  /** The partitions that enter {@link Phase#PLANNED}. */
  public final Set<Integer> planned = new TreeSet<>();

  /** Those whose start needs no more thought. */
  public final Set<Integer> settled = new TreeSet<>();

  /** Those whose backlog is processed. */
  public final Set<Integer> caughtUp = new TreeSet<>();

  /** Where retention has passed the job, for the history. */
  public final List<PartitionState> expired = new ArrayList<>();

  /** Findings that hold now. They replace those that the same step returned before. */
  public final List<Finding> conditions = new ArrayList<>();

  /** Findings about something that happened. They stand until the reader ends. */
  public final List<Finding> notices = new ArrayList<>();

  /** The same, for what may have gone wrong, and so rules out an OK. */
  public final List<Finding> doubts = new ArrayList<>();

  /** The {@link Finding#key keys} of notices whose effect has been undone. */
  public final Set<String> retracted = new TreeSet<>();

  /** The job should wait for an answer that is still out. */
  public boolean waiting;

  /** Something is still to be decided or caught up, so it is too early for an OK. */
  public boolean unfinished;

  /** An OK that was said earlier no longer holds either. */
  public boolean endsOk;

  /** Something needs an answer that has not been asked for, or is still out. */
  public boolean wantsCheck;

  /** Something was asked and got no usable answer. */
  public boolean wantsRetry;

  /** The next check should bring the group's commits. */
  public boolean wantsCommits;

  /** A decision rests on them. */
  public boolean usesCommits;

  /** It could not be made without them. */
  public boolean lacksCommits;

  /** The partitions whose logs should be looked into for gaps, and from where. */
  public final Map<Integer, Long> wantsSamples = new TreeMap<>();

  public long wakeAt = NEVER;

  /** Asks for an answer from this step on. If it is decisive, the job waits until a try fails. */
  public void needAnswer(ReaderView reader, long step, boolean decisive) {
    if (reader.answeredStep() < step) {
      unfinished = true;
      wantsCheck = true;
      waiting |= decisive;
    } else {
      retry();
      waiting |= decisive && !reader.clusterFailed();
    }
  }

  /** Returns whether the group's commits are known as of this step. If not, they are asked for. */
  public boolean needCommits(TopicView topic, long step, boolean decisive) {
    wantsCommits = true;
    usesCommits = true;
    TopicInfo known = topic.known();
    if (known != null && topic.hasCommits() && known.step >= step) {
      return true;
    }
    needAnswer(
        topic.reader(),
        Math.max(step, topic.commitsWantedSince()),
        decisive && topic.commitFailure() == null);
    lacksCommits = true;
    return false;
  }

  public void retry() {
    unfinished = true;
    wantsRetry = true;
  }

  public void wakeAt(long time) {
    wakeAt = Math.min(wakeAt, time);
  }

  /** Takes in a step's moves, and what it lacks. */
  public void include(Decision step) {
    moves.putAll(step.moves);
    waiting |= step.waiting;
    unfinished |= step.unfinished;
    endsOk |= step.endsOk;
    wantsCheck |= step.wantsCheck;
    wantsRetry |= step.wantsRetry;
    wantsCommits |= step.wantsCommits;
    usesCommits |= step.usesCommits;
    lacksCommits |= step.lacksCommits;
    wantsSamples.putAll(step.wantsSamples);
    wakeAt(step.wakeAt);
  }
}
