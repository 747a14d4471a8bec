package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a condition. The patience is generous, since it only matters when a test fails. */
public final class Await {
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 120));

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) {
    if (!within(PATIENCE, condition)) {
      throw new AssertionError("Waited " + PATIENCE.toSeconds() + " s for " + what);
    }
  }

  public static boolean within(Duration patience, Callable<Boolean> condition) {
    long start = System.nanoTime();
    while (!unchecked(condition)) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      Unchecked.run(() -> Thread.sleep(50));
    }
    return true;
  }
}
