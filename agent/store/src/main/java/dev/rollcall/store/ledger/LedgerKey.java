package dev.rollcall.store.ledger;

import lombok.Value;

/** Names one entry. Each part may be any text. */
@Value
public class LedgerKey {
  String cluster;
  String job;
  String topic;
}
