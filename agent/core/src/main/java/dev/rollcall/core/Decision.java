package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.Partition;
import java.util.HashSet;
import java.util.Set;

/** One pass over one reader's state: what it offers, and what it still lacks. */
final class Decision {
  static final long NEVER = Long.MAX_VALUE;

  final Settings settings;
  final long now;
  final ReaderStatus status = new ReaderStatus();

  /** Partitions where retention could overtake the job between two checks, and end it. */
  final Set<Partition> exposed = new HashSet<>();

  /** Something needs an answer that has not been asked for, or is still out. */
  boolean wantsCheck;

  /** Something was asked and got no usable answer. */
  boolean wantsRetry;

  /** Something is still to be decided or caught up, so it is too early for an OK. */
  boolean unfinished;

  /** A look into the logs is out, so the check has not ended. */
  boolean sampling;

  /** Partitions whose start is judged once a sibling has let go of them. */
  final Set<Partition> awaitedFromSibling = new HashSet<>();

  long wakeAt = NEVER;

  private final long answeredStep;
  private final boolean clusterFailed;

  Decision(Settings settings, long now, long answeredStep, boolean clusterFailed) {
    this.clusterFailed = clusterFailed;
    this.settings = settings;
    this.now = now;
    this.answeredStep = answeredStep;
  }

  /** Asks for an answer from this step on. If it is decisive, the job waits until a try fails. */
  void needAnswer(long step, boolean decisive) {
    if (answeredStep < step) {
      unfinished = true;
      wantsCheck = true;
      status.waiting |= decisive;
    } else {
      retry();
      status.waiting |= decisive && !clusterFailed;
    }
  }

  void retry() {
    unfinished = true;
    wantsRetry = true;
  }

  void wakeAt(long time) {
    wakeAt = Math.min(wakeAt, time);
  }
}
