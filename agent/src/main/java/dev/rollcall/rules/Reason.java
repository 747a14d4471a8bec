package dev.rollcall.rules;

import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Why partitions that a job would miss are added, or only reported. */
@RequiredArgsConstructor
public enum Reason {
  NAMED(true),
  SEEN_WHOLE(true),
  GREW_AT_END(true),
  STARTS_AT_END(true),
  UNCHANGEABLE(false),
  ONLY_IF_ASKED(false),
  OTHER_JOB(false),
  COMPACTED(false),
  LOOKS_SHARDED(false),
  ASSIGNED_BY_HAND(false),
  CRASH_LOOP(false),
  KEEPS_BOOKS(false),
  UNKNOWN_LIBRARY(false),
  TAKES_OWN_ONLY(false),
  FIGHTS(false),
  KEEPS_PAUSED(false),
  REFUSED_EARLIER(false),
  ONLY_REPORTING(false),
  LEDGER_SILENT(false),
  NOT_LOOKING(false),
  NOT_POLLING(false),
  NO_LEADER(false);

  @Getter private final boolean adds;
}
