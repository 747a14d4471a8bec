package dev.rollcall.support.worker;

import dev.rollcall.boot.StandardError;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks by their time, and then in order, on a daemon thread that exists only while there are
 * some. The JDK's executors need memory to wait, so a full heap ends their thread and strands their
 * queue. This one needs none between tasks.
 */
public final class TaskThread implements Executor {
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long ROOM_LASTS_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long MAX_DELAY_MILLIS = TimeUnit.DAYS.toMillis(36_500);

  private final String name;
  private final Consumer<Throwable> onFailure;
  private final TreeSet<Task> tasks = new TreeSet<>();
  private long idleNanos = IDLE_NANOS;
  private long scheduled;
  private boolean running;
  private long hadRoomAt = System.nanoTime();

  /** For tasks that see to their own failures. */
  public TaskThread(String name) {
    this(name, failure -> {});
  }

  /** What a task throws is handed over on this thread, after a pause and once there is memory. */
  public TaskThread(String name, Consumer<Throwable> onFailure) {
    this.name = name;
    this.onFailure = onFailure;
    // Loading and linking take memory, so they must not wait until it is needed.
    Memory.ranOut(new Error());
  }

  @Override
  public void execute(Runnable work) {
    schedule(0, work);
  }

  /** For the agent's own threads, which can wait for the memory that it takes to add a task. */
  public void insist(Runnable work) {
    while (true) {
      try {
        execute(work);
        return;
      } catch (OutOfMemoryError full) {
        Memory.awaitRoom();
      }
    }
  }

  /** Running the result cancels the task, unless it has begun. If this throws, it never runs. */
  public synchronized Runnable schedule(long delayMillis, Runnable work) {
    long delay =
        TimeUnit.MILLISECONDS.toNanos(Math.max(0, Math.min(delayMillis, MAX_DELAY_MILLIS)));
    Task task = new Task(System.nanoTime() + delay, scheduled++, work);
    Runnable cancel = () -> cancel(task);
    if (!running) {
      daemon(name, this::workOff).start();
      running = true;
    }
    tasks.add(task);
    notifyAll();
    return cancel;
  }

  /** A thread that keeps neither the JVM nor a class loader of the job's alive. */
  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.setContextClassLoader(TaskThread.class.getClassLoader());
    // The job's handler may end the JVM, as Spark's does.
    thread.setUncaughtExceptionHandler(TaskThread::ended);
    return thread;
  }

  synchronized int backlog() {
    return tasks.size();
  }

  synchronized void retire() {
    idleNanos = 0;
    notifyAll();
  }

  private static void ended(Thread thread, Throwable failure) {
    try {
      StandardError.warn(
          "CHECK_FAILED " + thread.getName() + " ended with " + failure.getClass().getName());
    } catch (Error noMemory) {
      // There is no other way to tell.
    }
  }

  private synchronized void cancel(Task task) {
    tasks.remove(task);
    notifyAll();
  }

  private void workOff() {
    boolean goesOn = true;
    while (goesOn) {
      try {
        goesOn = runNext();
      } catch (Throwable failure) {
        handOver(failure);
      }
    }
  }

  /** By itself, so that an idle thread holds on to no task. */
  private boolean runNext() {
    Task task = take();
    if (task != null) {
      // An interrupt was meant for the job's threads, or for the task before.
      Thread.interrupted();
      requireRoom();
      task.work.run();
    }
    return task != null;
  }

  /** A task that has not begun loses nothing. One that breaks off may. */
  private void requireRoom() {
    if (System.nanoTime() - hadRoomAt > ROOM_LASTS_NANOS) {
      if (!Memory.hasRoom()) {
        Memory.awaitRoom();
      }
      hadRoomAt = System.nanoTime();
    }
  }

  /** Null once the thread is to end. */
  private synchronized @Nullable Task take() {
    long busyAt = System.nanoTime();
    while (true) {
      long now = System.nanoTime();
      Task first = tasks.isEmpty() ? null : tasks.first();
      long left = (first == null ? busyAt + idleNanos : first.dueNanos) - now;
      if (left <= 0 && first == null) {
        running = false;
        return null;
      }
      if (left <= 0 && first != null) {
        tasks.remove(first);
        return first;
      }
      try {
        wait(left / 1_000_000 + 1);
      } catch (InterruptedException ignored) {
        // Frameworks interrupt whole thread groups.
      }
    }
  }

  private void handOver(Throwable failure) {
    boolean again = true;
    while (again) {
      try {
        Memory.awaitRoom();
        onFailure.accept(failure);
        again = false;
      } catch (Throwable another) {
        again = Memory.ranOut(another);
      }
    }
  }

  private static final class Task implements Comparable<Task> {
    final long dueNanos;
    final long number;
    final Runnable work;

    Task(long dueNanos, long number, Runnable work) {
      this.dueNanos = dueNanos;
      this.number = number;
      this.work = work;
    }

    @Override
    public int compareTo(Task other) {
      long sooner = dueNanos - other.dueNanos;
      return Long.signum(sooner != 0 ? sooner : number - other.number);
    }
  }
}
