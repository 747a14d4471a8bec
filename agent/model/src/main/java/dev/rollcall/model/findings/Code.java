package dev.rollcall.model.findings;

import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The kinds of finding. Their names are public; {@code docs/findings.md} has an entry for each. */
@RequiredArgsConstructor
public enum Code {
  PARTITIONS_UNREAD(Level.ERROR),
  FETCH_TOO_SMALL(Level.ERROR),
  RECORD_TOO_LARGE(Level.ERROR),
  OFFSET_OUT_OF_RANGE(Level.ERROR),
  RECORDS_SKIPPED(Level.ERROR),
  PARTITIONS_ADDED(Level.WARN),

  PARTITIONS_WITHHELD(Level.WARN),
  RECORDS_EXPIRED(Level.WARN),
  RECORDS_REPEATED(Level.WARN),
  REPLAYING(Level.WARN),
  OFFSET_GAPS(Level.WARN),
  EXPIRY_NEAR(Level.WARN),
  STORE_DROPS_PARTITION(Level.WARN),
  FETCH_BELOW_LIMIT(Level.WARN),
  FETCH_RAISED(Level.WARN),
  LIMIT_UNKNOWN(Level.WARN),
  HEAP_AT_RISK(Level.WARN),
  SIZE_CHAIN_BROKEN(Level.WARN),
  CHECK_FAILED(Level.WARN),
  STREAM_OK(Level.INFO),
  CAUGHT_UP(Level.INFO),
  REPLAYED(Level.INFO),
  NOT_CHECKED(Level.INFO),
  PARALLELISM(Level.INFO),
  SETTING_IGNORED(Level.INFO);

  @Getter private final Level level;
}
