package dev.rollcall.model;

/** What became of an offset. Of one that has none, the agent knows nothing. */
public enum OffsetOutcome {
  /** In a batch whose outputs all succeeded, or in a poll's result that the job took. */
  PROCESSED,
  /** Deleted before it was processed. */
  EXPIRED,
  /** Still in the log when the job went past it without choosing to. */
  SKIPPED,
  /** Processed more than once. */
  REPEATED,
  /** Passed unseen, but by the job's own choice, or in a poll's result that it had in hand. */
  EXPLAINED,
  /** Passed unseen, and nothing tells whether it was processed. */
  DOUBTED,
  /** Skipped between two runs, where a run that wrote no ledger may have read it. */
  BETWEEN_RUNS,
  /** Passed on purpose, by the operator's word. */
  ACCEPTED,
  /** Named for a replay, and in need of none any more. */
  REPLAYED
}
