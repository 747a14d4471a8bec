package dev.rollcall.watch;

import java.util.concurrent.TimeUnit;

/** When a stream's next check is due, and how long the job may still wait for one. */
final class Agenda {
  private static final long SOON_MILLIS = 1_000;
  private static final long FIRST_RETRY_MILLIS = 500;
  private static final long LAST_RETRY_MILLIS = 30_000;
  private static final long NEVER = Long.MAX_VALUE;

  private long dueAt = NEVER;
  private long asked;
  private long begun;
  private long answered;
  private long askedAt;
  private long waited;
  private long retryMillis = FIRST_RETRY_MILLIS;
  private boolean toldOfDelay;

  static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  /** Asks for a check at once, that the job may wait for. */
  synchronized void askNow() {
    if (asked == answered) {
      askedAt = now();
    }
    asked++;
    dueAt = now();
  }

  /** Asks for a check that nobody waits for. Those that are not urgent pile up into one. */
  synchronized void askSoon(boolean urgent) {
    dueAt = Math.min(dueAt, now() + (urgent ? 0 : SOON_MILLIS));
  }

  synchronized long dueAt() {
    return dueAt;
  }

  synchronized void begin() {
    begun = asked;
    dueAt = NEVER;
  }

  /** Regular checks fall on the interval's beat, so all streams of a cluster share one look. */
  synchronized void end(boolean done, long intervalMillis) {
    long now = now();
    if (intervalMillis > 0) {
      dueAt = Math.min(dueAt, (Math.floorDiv(now, intervalMillis) + 1) * intervalMillis);
    }
    if (!done) {
      dueAt = Math.min(dueAt, now + retryMillis);
    }
    retryMillis = done ? FIRST_RETRY_MILLIS : Math.min(LAST_RETRY_MILLIS, retryMillis * 3 / 2);
    answered = begun;
    toldOfDelay = false;
    notifyAll();
  }

  /** Returns whether the answer is in. The time counts from the question, not from this call. */
  synchronized boolean await(long timeoutMillis) {
    long from = now();
    long deadline = Math.min(askedAt + timeoutMillis, from + timeoutMillis - waited);
    try {
      for (long now = from; answered < asked && now < deadline; now = now()) {
        wait(deadline - now);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    waited += now() - from;
    return answered >= asked;
  }

  /** Whether an answer is still out. It is true once for each check. */
  synchronized boolean isOverdue() {
    boolean overdue = answered < asked && !toldOfDelay;
    toldOfDelay |= overdue;
    return overdue;
  }

  synchronized void renewPatience() {
    waited = 0;
  }
}
