package dev.rollcall.model;

/** What became of an offset. One with no fate passed unseen, or by the job's own seek. */
public enum OffsetOutcome {
  /** In a batch whose outputs all succeeded, or in a poll's result that the job took. */
  PROCESSED,
  /** Deleted before it was processed. */
  EXPIRED,
  /** Still in the log when the job went past it without choosing to. */
  SKIPPED,
  /** Processed more than once. */
  REPEATED
}
