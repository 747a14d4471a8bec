package dev.rollcall.watch;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The times that a job went on without an answer. Only a check that began later sees the effect.
 */
final class HeadStarts {
  private final AtomicInteger taken = new AtomicInteger();
  private int beforeThisCheck;
  private int judged;

  /** Any thread may call this. The rest is for the thread that checks. */
  void take() {
    taken.incrementAndGet();
  }

  void checkBegins() {
    beforeThisCheck = taken.get();
  }

  boolean tookOneDuringThisCheck() {
    return taken.get() != beforeThisCheck;
  }

  void judgeEarlierOnes() {
    judged = beforeThisCheck;
  }

  boolean areUnjudged() {
    return taken.get() != judged;
  }
}
