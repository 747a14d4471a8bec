package dev.rollcall.model.findings;

/** How much a finding matters, the least first. */
public enum Level {
  INFO,
  WARN,
  ERROR
}
