package dev.rollcall.model;

import lombok.Value;

/** A ledger entry as somebody other than its job sees it. */
@Value
public class ListedEntry {
  String cluster;

  /** Its {@code rollcall.job}. A JVM's second reader of one topic has {@code #2} after that. */
  String job;

  LedgerEntry entry;

  /** Whether it was seen to be claimed. A group's member claims nothing. */
  boolean running;

  /** When it was last written, or was seen to be claimed, in milliseconds since 1970. */
  long heardAt;

  /** Whether two running jobs have used it, so that its offsets are not to be trusted. */
  boolean shared;

  /** Its folder or node. */
  String place;
}
