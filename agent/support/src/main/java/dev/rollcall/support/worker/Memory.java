package dev.rollcall.support.worker;

import org.jspecify.annotations.Nullable;

/**
 * Lets a thread outlast a full heap, which a job may survive. Nothing here allocates outside a
 * {@code try}, and that includes lambdas and the first use of a class.
 */
public final class Memory {
  private static final long PAUSE_MILLIS = 500;
  private static final int ROOM_BYTES = 64 << 10;
  private static final int MAX_DEPTH = 20;

  /** Keeps the compiler from leaving the trial out. */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] room;

  private Memory() {}

  /** Whether this failure comes of a full heap, however it was wrapped. */
  public static boolean ranOut(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_DEPTH; depth++, cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return true;
      }
    }
    return false;
  }

  /** Pauses, and goes on doing so until the heap has some room. */
  static void awaitRoom() {
    do {
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException | OutOfMemoryError early) {
        // The agent's threads outlive an interrupt, also one for whose exception there is no room.
      }
    } while (!hasRoom());
  }

  static boolean hasRoom() {
    try {
      room = new byte[ROOM_BYTES];
      room = null;
      return true;
    } catch (OutOfMemoryError full) {
      return false;
    }
  }
}
