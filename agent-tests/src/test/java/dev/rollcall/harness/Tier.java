package dev.rollcall.harness;

/**
 * The short tier is {@code mvn verify}. The full one, {@code -P full}, runs all of that and more.
 */
public final class Tier {
  private Tier() {}

  public static boolean isFull() {
    return "full".equals(System.getProperty("tier"));
  }

  /** For a step that the rest of its scenario does not need, such as a run without the agent. */
  public static void onlyInFull(Unchecked.Step step) {
    if (isFull()) {
      Unchecked.run(step);
    }
  }
}
