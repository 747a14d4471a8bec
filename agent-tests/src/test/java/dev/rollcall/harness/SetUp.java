package dev.rollcall.harness;

import java.util.List;

/**
 * Runs before the scenarios. It installs the JDKs that the tier needs, or ends the build with one
 * line that says what is missing and how to get it.
 */
public final class SetUp {
  private SetUp() {}

  public static void main(String[] args) {
    try {
      Jdk.JAVA_8.home();
      if (Tier.isFull()) {
        List.of(Jdk.values()).forEach(Jdk::home);
        Browser.program();
      }
    } catch (MissingProgram missing) {
      System.err.println(missing.getMessage());
      System.exit(1);
    }
  }

  /** Its message is one line, for the person at this machine. */
  static final class MissingProgram extends IllegalStateException {
    MissingProgram(String advice) {
      super(advice);
    }
  }
}
