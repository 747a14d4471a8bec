package dev.rollcall.core.step;

import dev.rollcall.boot.settings.Settings;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Why partitions that a job would miss are added, or only reported. */
@RequiredArgsConstructor
public enum Reason {
  NAMED(true),
  GREW_AT_END(true),
  STARTS_AT_END(true),
  UNCHANGEABLE(false),
  ONLY_IF_ASKED(false),
  OTHER_JOB(false),
  ONCE_LISTED(false),
  GROUP_COMMITS(false),
  RAN_ON(false),
  COMPACTED(false),
  LOOKS_SHARDED(false),
  ASSIGNED_BY_HAND(false),
  CRASH_LOOP(false),
  NO_LASTING_LEDGER(false),
  LIBRARY_ASSIGNS(false),
  UNKNOWN_LIBRARY(false),
  TAKES_OWN_ONLY(false),
  RESTORES_ASSIGNMENT(false),
  KEEPS_PAUSED(false),

  ONLY_REPORTING(false),
  BAD_SETTING(false),
  LEDGER_SILENT(false),
  NOT_LOOKING(false),
  NOT_POLLING(false),
  NO_LEADER(false);

  @Getter private final boolean adds;

  /** Whether the ledger or the group's commits give it, and not the job's list. */
  public boolean isEvidence() {
    return this == ONCE_LISTED || this == GROUP_COMMITS || this == RAN_ON;
  }

  /** Why nothing is changed under these settings, which do not repair. */
  public static Reason forReporting(Settings settings) {
    return settings.problems().isEmpty() ? ONLY_REPORTING : BAD_SETTING;
  }

  /** As findings files spell it. */
  public String stored() {
    return this == RESTORES_ASSIGNMENT ? "FIGHTS" : name();
  }
}
