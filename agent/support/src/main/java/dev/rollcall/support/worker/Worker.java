package dev.rollcall.support.worker;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs tasks in order on one daemon thread, which exists only while there is work. */
public final class Worker {
  private static final long IDLE_SECONDS = 2;

  private final ThreadPoolExecutor executor;

  public Worker(String name) {
    executor =
        new ThreadPoolExecutor(
            1, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), daemons(name));
    executor.allowCoreThreadTimeOut(true);
  }

  /** Makes threads that keep neither the JVM nor a class loader of the job's alive. */
  public static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      thread.setContextClassLoader(Worker.class.getClassLoader());
      return thread;
    };
  }

  /** Returns the task's result. A task that has not begun when the time is up never runs. */
  public <T> T call(Callable<T> work, long timeoutMillis)
      throws ExecutionException, TimeoutException {
    FutureTask<T> task = new FutureTask<>(work);
    executor.execute(task);
    try {
      return await(task, timeoutMillis);
    } catch (TimeoutException late) {
      executor.remove(task);
      throw late;
    }
  }

  /** Runs the task in its turn, however late. Returns whether it ended within the patience. */
  public boolean run(Runnable work, long timeoutMillis) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    executor.execute(task);
    try {
      return await(task, timeoutMillis);
    } catch (ExecutionException | TimeoutException failedOrLate) {
      return task.isDone();
    }
  }

  /** Runs the task in its turn, and does not wait for it. */
  public Future<?> later(Runnable work) {
    return executor.submit(work);
  }

  /** How many tasks wait for their turn. */
  public int backlog() {
    return executor.getQueue().size();
  }

  /** Lets the thread end as soon as it is idle. */
  public void retire() {
    executor.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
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
