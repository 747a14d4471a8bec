package dev.rollcall.boot;

/** All that woven code refers to. */
public final class Bridge {
  private static volatile boolean complained;

  private Bridge() {}

  public static Hooks hooks() {
    return Engines.get();
  }

  /** Takes whatever a hook has thrown. Only a {@link StrictFailure} goes on into the job. */
  public static void failed(Throwable failure, String hookedMethod) {
    if (failure instanceof StrictFailure) {
      throw (StrictFailure) failure;
    }
    try {
      Engines.get().failedIn(hookedMethod, failure);
    } catch (Throwable unreported) {
      if (!complained) {
        complained = true;
        StandardError.warn("CHECK_FAILED Rollcall failed; the job goes on: " + failure);
      }
    }
  }
}
