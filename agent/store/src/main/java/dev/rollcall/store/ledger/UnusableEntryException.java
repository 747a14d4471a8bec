package dev.rollcall.store.ledger;

/** An entry exists, but cannot be read. The message says why, as a clause. */
public final class UnusableEntryException extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean newer;

  public UnusableEntryException(String why, boolean newer) {
    super(why);
    this.newer = newer;
  }

  /** Whether a later release wrote it. Such an entry must not be overwritten. */
  public boolean isNewer() {
    return newer;
  }
}
