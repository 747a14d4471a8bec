package dev.rollcall.readers.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/**
 * The one thread and the fake time of a run. Code that blocks does so by running what else is due,
 * so a thread that waits may be held up for longer, as on a busy machine.
 */
final class Clock {
  static final long START = 1_700_000_000_000L;

  private record Task(long at, long order, Runnable work) {}

  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::at).thenComparingLong(Task::order));
  private long now = START;
  private long order;

  long now() {
    return now;
  }

  /** Milliseconds since the run began. */
  long elapsed() {
    return now - START;
  }

  void after(long millis, Runnable work) {
    tasks.add(new Task(now + Math.max(0, millis), order++, work));
  }

  void pass(long millis) {
    runUntil(() -> false, millis);
  }

  boolean runUntil(BooleanSupplier condition, long millis) {
    long deadline = now + millis;
    int atOneInstant = 0;
    while (!condition.getAsBoolean()) {
      if (tasks.isEmpty() || tasks.peek().at() > deadline) {
        now = Math.max(now, deadline);
        return false;
      }
      Task next = tasks.remove();
      atOneInstant = next.at() > now ? 0 : atOneInstant + 1;
      if (atOneInstant > 10_000) {
        throw new AssertionError("Something spins, and lets no time pass.");
      }
      now = Math.max(now, next.at());
      next.work().run();
    }
    return true;
  }
}
