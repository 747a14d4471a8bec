package dev.rollcall.kafka;

import java.io.IOException;

/** Its message is already a clause for a finding. It keeps no cause, which may hold a secret. */
final class LookupException extends IOException {
  private static final long serialVersionUID = 1L;

  LookupException(String clause) {
    super(clause);
  }
}
