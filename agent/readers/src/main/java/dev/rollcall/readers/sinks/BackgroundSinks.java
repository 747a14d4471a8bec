package dev.rollcall.readers.sinks;

import dev.rollcall.support.worker.Worker;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Serves the sinks on a thread of their own, in order. A logger is the job's code and may block,
 * and so may a disk. That holds up neither the core nor, for long, the job.
 */
public final class BackgroundSinks extends FindingSinks {
  /** Once a call has been on its way for this long, nobody waits for the sinks. */
  private static final long STUCK_MILLIS = 5_000;

  /** Beyond these, calls to sinks that are stuck are dropped. */
  private static final int MAX_BACKLOG = 1_000;

  private final Worker worker = new Worker("rollcall-sinks");
  private final AtomicInteger undelivered = new AtomicInteger();

  /** When the call was made that is being delivered, or is next. */
  private volatile long oldestNanos;

  @Override
  public void awaitDelivery(long millis) {
    long left = Math.min(millis, STUCK_MILLIS - oldestAgeMillis());
    if (undelivered.get() > 0 && left > 0) {
      worker.run(() -> {}, left);
    }
  }

  @Override
  void deliver(Runnable call) {
    if (undelivered.get() >= MAX_BACKLOG && oldestAgeMillis() >= STUCK_MILLIS) {
      return;
    }
    long madeAt = System.nanoTime();
    if (undelivered.getAndIncrement() == 0) {
      oldestNanos = madeAt;
    }
    worker.run(
        () -> {
          oldestNanos = madeAt;
          try {
            call.run();
          } finally {
            undelivered.decrementAndGet();
          }
        },
        0);
  }

  private long oldestAgeMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - oldestNanos);
  }
}
