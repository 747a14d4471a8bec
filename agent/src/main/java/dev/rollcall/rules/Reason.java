package dev.rollcall.rules;

/** Why partitions that a job would miss are added, or only reported. */
public enum Reason {
  NAMED(true),
  SEEN_WHOLE(true),
  GREW_AT_END(true),
  STARTS_AT_END(true),
  UNCHANGEABLE(false),
  COMPACTED(false),
  LOOKS_SHARDED(false),
  ASSIGNED_BY_HAND(false),
  CRASH_LOOP(false),
  ONLY_REPORTING(false),
  LEDGER_SILENT(false),
  NOT_LOOKING(false),
  NOT_POLLING(false),
  NO_LEADER(false);

  private final boolean adds;

  Reason(boolean adds) {
    this.adds = adds;
  }

  public boolean adds() {
    return adds;
  }
}
