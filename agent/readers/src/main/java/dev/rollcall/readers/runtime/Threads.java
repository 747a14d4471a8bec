package dev.rollcall.readers.runtime;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The clock and the threads that the runtime uses. The simulation brings its own. */
public interface Threads {
  /** Milliseconds since 1970. It never goes back. */
  long now();

  /** A random number from 0 up to 1. */
  double chance();

  /** Runs a task on the core's thread, in its turn. Running the result cancels it. */
  Runnable onCore(long delayMillis, Runnable task);

  /** A thread for I/O, which runs its tasks in order. */
  Executor worker(String name);

  /** Who hears of what a task has thrown: on that task's thread, once there is memory again. */
  default void onFailure(Consumer<Throwable> handler) {}

  /** Holds a job's thread until the condition holds or the time is up. Returns the condition. */
  boolean await(BooleanSupplier condition, long millis);

  /** Runs a task while the JVM shuts down. */
  default void atExit(Runnable task) {}

  /** A condition that is waited for may have come to hold. */
  void signal();
}
