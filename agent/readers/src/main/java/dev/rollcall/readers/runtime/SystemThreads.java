package dev.rollcall.readers.runtime;

import dev.rollcall.support.worker.TaskThread;
import dev.rollcall.support.worker.Worker;
import java.lang.ref.WeakReference;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Daemon threads that exist only while there is work, and that an interrupt does not end. */
public final class SystemThreads implements Threads {
  private static final String PREFIX = "rollcall-";

  private final long origin =
      System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  private final TaskThread core = newThread("core");
  private volatile Consumer<Throwable> onFailure = failure -> {};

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
    return core.schedule(delayMillis, task);
  }

  @Override
  public void onFailure(Consumer<Throwable> handler) {
    onFailure = handler;
  }

  /**
   * Only the agent's own threads give it tasks. These get the caller's context class loader,
   * through which login plug-ins are found.
   */
  @Override
  public Executor worker(String name) {
    TaskThread worker = newThread(name);
    WeakReference<ClassLoader> loader =
        new WeakReference<>(Thread.currentThread().getContextClassLoader());
    return task ->
        worker.insist(
            () -> {
              Thread.currentThread().setContextClassLoader(loader.get());
              task.run();
            });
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

  private TaskThread newThread(String name) {
    return new TaskThread(PREFIX + name, failure -> onFailure.accept(failure));
  }
}
