package dev.rollcall.model;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Waits for what a worker thread does. */
public final class Eventually {
  private Eventually() {}

  public static void holds(ThrowingCallable assertion) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (true) {
      try {
        assertion.call();
        return;
      } catch (Throwable notYet) {
        if (System.nanoTime() > deadline) {
          throw new AssertionError(notYet);
        }
        LockSupport.parkNanos(20_000_000);
      }
    }
  }
}
