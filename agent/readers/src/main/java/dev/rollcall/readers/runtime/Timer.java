package dev.rollcall.readers.runtime;

import java.util.concurrent.atomic.AtomicLong;

/** How long a job has waited at one place. All its waits there share {@code rollcall.timeout}. */
public final class Timer {
  final AtomicLong spentMillis = new AtomicLong();

  /** The job has gone on, so its next wait has the whole timeout again. */
  public void renew() {
    spentMillis.set(0);
  }
}
