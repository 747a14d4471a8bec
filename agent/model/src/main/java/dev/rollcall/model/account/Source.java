package dev.rollcall.model.account;

import lombok.EqualsAndHashCode;
import lombok.RequiredArgsConstructor;

/** One stream in one run. Each of its states tells again what the earlier ones told. */
@EqualsAndHashCode
@RequiredArgsConstructor
final class Source {
  static final Source LEDGER = new Source("", "ledger", 0);

  final String run;
  final String stream;
  final long since;
}
