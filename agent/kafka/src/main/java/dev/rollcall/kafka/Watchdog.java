package dev.rollcall.kafka;

import dev.rollcall.support.worker.TaskThread;

/** Breaks off a call that has no time-out of its own. All share a thread, which ends when idle. */
final class Watchdog {
  private static final TaskThread TIMER = new TaskThread("rollcall-watchdog");

  private final Runnable cancelAlarm;
  private boolean cancelled;

  Watchdog(long millis, Quietly.Action breakOff) {
    cancelAlarm = TIMER.schedule(millis, () -> fire(breakOff));
  }

  /** Once this returns, nothing is broken off any more. */
  synchronized void cancel() {
    cancelled = true;
    cancelAlarm.run();
  }

  private synchronized void fire(Quietly.Action breakOff) {
    if (!cancelled) {
      Quietly.run(breakOff);
    }
  }
}
