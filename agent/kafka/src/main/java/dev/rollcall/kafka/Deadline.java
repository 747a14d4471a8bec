package dev.rollcall.kafka;

import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;

/** The moment by which a look-up must end, with all of its requests. */
final class Deadline {
  private final long endNanos;

  Deadline(long millis) {
    endNanos =
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Math.min(millis, Integer.MAX_VALUE));
  }

  boolean hasPassed() {
    return endNanos - System.nanoTime() <= 0;
  }

  /** The time left, which is never 0, since that means "for ever" to a socket. */
  int millisLeft() throws SocketTimeoutException {
    if (hasPassed()) {
      throw new SocketTimeoutException("out of time");
    }
    return (int) Math.max(1, TimeUnit.NANOSECONDS.toMillis(endNanos - System.nanoTime()));
  }

  /** An equal part of the time left, for one of several tries. */
  Deadline share(int tries) throws SocketTimeoutException {
    return new Deadline(millisLeft() / tries);
  }
}
