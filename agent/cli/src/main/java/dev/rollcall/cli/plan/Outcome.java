package dev.rollcall.cli.plan;

import java.util.Locale;

/** What a change does to a job, the worst first. */
public enum Outcome {
  STOPS,
  MISSES,
  UNKNOWN,
  /** It would not cope, and the agent mends it with nothing lost. */
  REPAIRED,
  /** It copes by itself. */
  SAFE;

  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean breaks() {
    return this == STOPS || this == MISSES;
  }

  boolean copes() {
    return this == REPAIRED || this == SAFE;
  }
}
