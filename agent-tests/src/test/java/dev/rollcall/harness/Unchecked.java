package dev.rollcall.harness;

import java.util.concurrent.Callable;

/** Lets a scenario read as its story: whatever goes wrong in the harness fails the test. */
public final class Unchecked {
  /** A step with no result. */
  public interface Step {
    void run() throws Exception;
  }

  private Unchecked() {}

  public static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static void run(Step step) {
    unchecked(
        () -> {
          step.run();
          return null;
        });
  }
}
