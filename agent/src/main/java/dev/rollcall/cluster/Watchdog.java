package dev.rollcall.cluster;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Breaks off a call that has no time-out of its own. */
final class Watchdog {
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final Thread thread;

  Watchdog(long millis, Quietly.Action breakOff) {
    thread = new Thread(() -> watch(millis, breakOff), "rollcall-watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  /** Once this returns, the watchdog's thread has ended. */
  void cancel() {
    cancelled.countDown();
    try {
      thread.join();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void watch(long millis, Quietly.Action breakOff) {
    try {
      if (!cancelled.await(millis, TimeUnit.MILLISECONDS)) {
        Quietly.run(breakOff);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }
}
