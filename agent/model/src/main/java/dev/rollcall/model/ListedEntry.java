package dev.rollcall.model;

import lombok.Value;

/** A ledger entry as somebody other than its job sees it. */
@Value
public class ListedEntry {
  String cluster;

  /** Its {@code rollcall.job}. A JVM's second reader of one topic has {@code #2} after that. */
  String job;

  LedgerEntry entry;

  /** When it was last written, in milliseconds since 1970. */
  long heardAt;

  /** Its folder or node. */
  String place;
}
