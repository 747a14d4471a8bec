package dev.rollcall.boot.settings;

import java.util.Locale;

/** How far the agent may go. */
public enum Mode {
  REPAIR,
  REPORT,
  STRICT,
  OFF;

  /** The mode as users write it. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
