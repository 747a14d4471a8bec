package dev.rollcall.ledger;

import java.io.IOException;

/** Another run holds the claim, and it is too early to tell whether that run is still alive. */
public final class ClaimPendingException extends IOException {
  private static final long serialVersionUID = 1L;

  public ClaimPendingException(String clause) {
    super(clause);
  }
}
