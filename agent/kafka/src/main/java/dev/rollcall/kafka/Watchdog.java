package dev.rollcall.kafka;

import dev.rollcall.support.worker.Worker;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Breaks off a call that has no time-out of its own. All share a thread, which ends when idle. */
final class Watchdog {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Worker.daemons("rollcall-watchdog"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(1, TimeUnit.SECONDS);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private final Future<?> alarm;
  private boolean cancelled;

  Watchdog(long millis, Quietly.Action breakOff) {
    alarm = TIMER.schedule(() -> fire(breakOff), millis, TimeUnit.MILLISECONDS);
  }

  /** Once this returns, nothing is broken off any more. */
  synchronized void cancel() {
    cancelled = true;
    alarm.cancel(false);
  }

  private synchronized void fire(Quietly.Action breakOff) {
    if (!cancelled) {
      Quietly.run(breakOff);
    }
  }
}
