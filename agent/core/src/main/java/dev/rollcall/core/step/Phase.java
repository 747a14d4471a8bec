package dev.rollcall.core.step;

/** Where a reader's partition is in its life. {@code docs/how-it-works.md} tells that life. */
public enum Phase {
  /** The job may still choose where it starts. */
  OPENING,
  /** Its start has to be judged, and an answer is out. */
  UNDECIDED,
  /** A move is on offer. */
  PLANNED,
  /** The agent has started it, and its backlog is not yet processed. */
  CATCHING_UP,
  READING;

  /** Whether its start needs no more thought. */
  public boolean isSettled() {
    return this == CATCHING_UP || this == READING;
  }

  /** Whether the job has chosen, and the agent's word on the start is still to come. */
  public boolean isUndecided() {
    return this == UNDECIDED || this == PLANNED;
  }

  /**
   * So no move is planned while the job may still seek, and only the job reopens a settled start.
   */
  public boolean canBecome(Phase next) {
    switch (this) {
      case OPENING:
        return next != PLANNED;
      case UNDECIDED:
      case PLANNED:
        return true;
      case CATCHING_UP:
      case READING:
        return next == OPENING || next.isSettled();
    }
    throw new AssertionError(this);
  }
}
