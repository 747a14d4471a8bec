package dev.rollcall.support.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TaskThreadTest {
  private final List<Object> seen = new CopyOnWriteArrayList<>();

  @Test
  void runsByTimeThenInOrderAndEndsWhenIdle() throws Exception {
    TaskThread tasks = new TaskThread("test");
    CompletableFuture<Thread> last = new CompletableFuture<>();
    Runnable cancel = tasks.schedule(Long.MAX_VALUE, () -> seen.add("never"));
    tasks.execute(() -> seen.add(1));
    tasks.execute(() -> seen.add(2));
    tasks.schedule(1, () -> last.complete(Thread.currentThread()));

    Thread thread = last.get();
    cancel.run();
    thread.join();

    assertThat(seen).containsExactly(1, 2);
    assertThat(CompletableFuture.supplyAsync(Thread::currentThread, tasks).get())
        .isNotSameAs(thread);
  }

  @Test
  void handsAFailureOverUntilThatFindsMemoryAndThenGoesOn() throws Exception {
    Error first = new OutOfMemoryError();
    AtomicInteger tries = new AtomicInteger();
    TaskThread tasks =
        new TaskThread(
            "test",
            failure -> {
              if (tries.incrementAndGet() == 1) {
                throw new BootstrapMethodError(new OutOfMemoryError());
              }
              seen.add(failure);
              throw new AssertionError("Not for want of memory, so it is not tried again");
            });

    tasks.execute(
        () -> {
          throw first;
        });
    CompletableFuture.runAsync(() -> seen.add("next"), tasks).get();

    assertThat(seen).containsExactly(first, "next");
  }

  @Test
  void whatEndsAThreadDoesNotReachTheJobsHandler() throws InterruptedException {
    ThreadGroup job =
        new ThreadGroup("job") {
          @Override
          public void uncaughtException(Thread thread, Throwable failure) {
            seen.add(failure);
          }
        };
    Runnable failing =
        () -> {
          throw new OutOfMemoryError();
        };
    Thread[] made = new Thread[1];
    Thread jobs = new Thread(job, () -> made[0] = Worker.daemons("test").newThread(failing));
    jobs.start();
    jobs.join();

    made[0].start();
    made[0].join();

    assertThat(seen).isEmpty();
  }
}
