package dev.rollcall.report;

import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** How a job or stream stands, the worst first. */
@RequiredArgsConstructor
public enum Health {
  ERROR("ERROR"),
  UNCHECKED("NOT CHECKED"),

  /** It was last heard of before a topic of its grew. */
  OUTDATED("OUTDATED"),
  WARN("WARN"),

  /** Nothing has failed, but the agent does not vouch for all that it reads. */
  UNJUDGED("NOT JUDGED"),
  OK("OK");

  @Getter private final String label;

  /** Whether a check that should have told how it stands is missing. */
  public boolean lacksACheck() {
    return this == UNCHECKED || this == OUTDATED;
  }
}
