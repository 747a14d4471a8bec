package dev.rollcall.core.step;

import lombok.Value;

/** Whether the ledger has had its say on a topic. */
@Value
public class LedgerStatus {
  /** Whether it may still tell something about earlier runs. */
  boolean isPending;

  /** Whether that answer is on its way, and no try has failed. */
  boolean isLoading;

  /** The partition count in a valid entry from an earlier run, or 0. */
  int earlierCount;
}
