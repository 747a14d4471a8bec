package dev.rollcall.readers.runtime;

import dev.rollcall.support.worker.Worker;
import java.lang.ref.WeakReference;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Daemon threads that exist only while there is work, and that an interrupt does not end. */
public final class SystemThreads implements Threads {
  private static final String PREFIX = "rollcall-";

  private final long origin =
      System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  private final ScheduledThreadPoolExecutor core =
      new ScheduledThreadPoolExecutor(1, Worker.daemons(PREFIX + "core"));

  public SystemThreads() {
    core.setKeepAliveTime(2, TimeUnit.SECONDS);
    core.allowCoreThreadTimeOut(true);
    core.setRemoveOnCancelPolicy(true);
  }

  /** Whether this thread is the agent's, so that a consumer on it is no reader of the job's. */
  public static boolean isOwn() {
    return Thread.currentThread().getName().startsWith(PREFIX);
  }

  @Override
  public long now() {
    return origin + TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  @Override
  public double chance() {
    return ThreadLocalRandom.current().nextDouble();
  }

  @Override
  public Runnable onCore(long delayMillis, Runnable task) {
    Future<?> scheduled = core.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
    return () -> scheduled.cancel(false);
  }

  /** Its tasks get the caller's context class loader, through which login plug-ins are found. */
  @Override
  public Executor worker(String name) {
    Worker worker = new Worker(PREFIX + name);
    WeakReference<ClassLoader> loader =
        new WeakReference<>(Thread.currentThread().getContextClassLoader());
    return task ->
        worker.run(
            () -> {
              Thread.currentThread().setContextClassLoader(loader.get());
              task.run();
            },
            0);
  }

  /** A job that is stopping interrupts its threads, and its ledger must still be written. */
  @Override
  public synchronized boolean await(BooleanSupplier condition, long millis) {
    long deadline = now() + millis;
    boolean interrupted = false;
    for (long left = millis; left > 0 && !condition.getAsBoolean(); left = deadline - now()) {
      try {
        wait(left);
      } catch (InterruptedException interruption) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return condition.getAsBoolean();
  }

  @Override
  public synchronized void signal() {
    notifyAll();
  }

  @Override
  public void atExit(Runnable task) {
    try {
      Runtime.getRuntime().addShutdownHook(Worker.daemons(PREFIX + "exit").newThread(task));
    } catch (IllegalStateException | SecurityException endingOrForbidden) {
      // The last check's record stands, as after a kill.
    }
  }
}
