package dev.rollcall.model;

/** What is known of a topic's cleanup policy. */
public enum Cleanup {
  COMPACTED,
  NOT_COMPACTED,
  UNKNOWN
}
