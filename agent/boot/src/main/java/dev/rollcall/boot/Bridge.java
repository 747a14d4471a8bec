package dev.rollcall.boot;

import org.jspecify.annotations.Nullable;

/** The one method that hooked classes call. */
public final class Bridge {
  private static volatile boolean complained;

  private Bridge() {}

  /** Returns the value to go on with. It throws nothing but a {@link StrictFailure}. */
  public static @Nullable Object fire(int hook, Object self, @Nullable Object value, long number) {
    try {
      return Engines.get().fire(hook, self, value, number);
    } catch (StrictFailure onPurpose) {
      throw onPurpose;
    } catch (Throwable failure) {
      // The engine reports its own errors. This is for one that it could not even report.
      if (!complained) {
        complained = true;
        System.err.println("rollcall: CHECK_FAILED Rollcall failed; the job goes on: " + failure);
      }
      return value;
    }
  }
}
