package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WatchdogTest {
  private static final long AN_HOUR = 3_600_000;

  @Test
  void requestsDoNotEachStartAThread() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long before = threads.getTotalStartedThreadCount();

    for (int request = 0; request < 500; request++) {
      new Watchdog(AN_HOUR, () -> {}).cancel();
    }

    // The JVM may start a few of its own meanwhile.
    assertThat(threads.getTotalStartedThreadCount() - before).isLessThan(20);
  }

  @Test
  void breaksOffALateCallBesideAPatientOneAndThenEndsItsThread() throws Exception {
    AtomicBoolean brokeOffPatient = new AtomicBoolean();
    CompletableFuture<Thread> brokeOffLate = new CompletableFuture<>();
    Watchdog patient = new Watchdog(AN_HOUR, () -> brokeOffPatient.set(true));
    Watchdog late = new Watchdog(1, () -> brokeOffLate.complete(Thread.currentThread()));

    Thread timer = brokeOffLate.get();
    late.cancel();
    patient.cancel();
    timer.join();

    assertThat(timer.isDaemon()).isTrue();
    assertThat(brokeOffPatient).isFalse();
  }

  @Test
  void cancellingWaitsForABreakOffThatHasBegun() throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    AtomicBoolean ended = new AtomicBoolean();
    Thread caller = Thread.currentThread();
    AtomicBoolean cancelling = new AtomicBoolean();
    Watchdog watchdog =
        new Watchdog(
            1,
            () -> {
              begun.countDown();
              while (!cancelling.get() || caller.getState() == Thread.State.RUNNABLE) {
                Thread.yield();
              }
              ended.set(true);
            });

    begun.await();
    cancelling.set(true);
    watchdog.cancel();

    assertThat(ended).isTrue();
  }
}
