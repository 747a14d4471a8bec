package dev.rollcall.boot;

import java.util.Locale;

/** The agent's lines on standard error. They stand among a job's log lines, so they look alike. */
public final class StandardError {
  static final String FORMAT = "%tFT%<tT%<tz %s rollcall: %s%n";

  private StandardError() {}

  public static void print(String level, String line) {
    System.err.print(String.format(Locale.ROOT, FORMAT, System.currentTimeMillis(), level, line));
  }

  public static void warn(String line) {
    print("WARN", line);
  }
}
