package dev.rollcall.support.worker;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs tasks in order on one daemon thread, which exists only while there is work. */
public final class Worker {
  private final TaskThread thread;

  public Worker(String name) {
    thread = new TaskThread(name);
  }

  /** Makes threads that keep nothing of the job's alive, and whose failures never reach it. */
  public static ThreadFactory daemons(String name) {
    return task -> TaskThread.daemon(name, task);
  }

  /** Returns the task's result. A task that has not begun when the time is up never runs. */
  public <T> T call(Callable<T> work, long timeoutMillis)
      throws ExecutionException, TimeoutException {
    FutureTask<T> task = new FutureTask<>(work);
    Runnable cancel = thread.schedule(0, task);
    try {
      return await(task, timeoutMillis);
    } catch (TimeoutException late) {
      cancel.run();
      throw late;
    }
  }

  /** Runs the task in its turn, however late. Returns whether it ended within the patience. */
  public boolean run(Runnable work, long timeoutMillis) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    thread.execute(task);
    try {
      return await(task, timeoutMillis);
    } catch (ExecutionException | TimeoutException failedOrLate) {
      return task.isDone();
    }
  }

  /** Runs the task in its turn, and does not wait for it. */
  public Future<?> later(Runnable work) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    thread.execute(task);
    return task;
  }

  /** How many tasks wait for their turn. */
  public int backlog() {
    return thread.backlog();
  }

  /** Lets the thread end as soon as it is idle. */
  public void retire() {
    thread.retire();
  }

  /** A job that is stopping interrupts its threads, and its last words still count. */
  private static <T> T await(Future<T> task, long timeoutMillis)
      throws ExecutionException, TimeoutException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return task.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interruption) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
