package dev.rollcall.findings;

/** How much a finding matters, the least first. */
public enum Level {
  INFO,
  WARN,
  ERROR
}
