package dev.rollcall.store.backend;

import java.io.IOException;

/** The store answers, but keeps this key from this user. Other keys may well be open. */
public final class DeniedException extends IOException {
  private static final long serialVersionUID = 1L;

  public DeniedException(String clause, Throwable cause) {
    super(clause, cause);
  }
}
