package dev.rollcall.core.history;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;

/** The words for a ledger that cannot be used as it should. */
public final class LedgerFindings {
  private LedgerFindings() {}

  public static Finding unreachable(String topic, String why) {
    String message = "The ledger cannot be reached for " + topic + ": " + why + ".";
    return about(topic, "ledger", message + " Rollcall keeps trying.")
        .fix("Check rollcall.ledger, or set -Drollcall.ledger=off.")
        .gist("")
        .build();
  }

  public static Finding unwritable(String topic, String why) {
    String message =
        String.format(
            "The ledger cannot be written for %s: %s. The repair goes on, but the next start may"
                + " read added partitions again.",
            topic, why);
    return about(topic, "ledger-write", message)
        .fix("Set -Drollcall.ledger to a writable folder or address, or to off.")
        .gist("")
        .build();
  }

  public static Finding homeless(String topic) {
    String message =
        "The ledger is off for "
            + topic
            + ", since this user has no home folder. The next start will not know what this run"
            + " has added or read.";
    return about(topic, "ledger-home", message)
        .fix("Set -Drollcall.ledger to a folder, to zk://hosts/path or to off.")
        .build();
  }

  public static Finding unused(String topic, String why, boolean newer, String place) {
    String message =
        String.format(
            "The ledger entry for %s is not used: %s. Partitions that are added may be read again.",
            topic, why);
    String fix =
        newer
            ? "Run the release of Rollcall that wrote it, or delete " + place + "."
            : "In repair mode, a new entry replaces it.";
    return about(topic, "ledger-entry", message).fix(fix).build();
  }

  private static Finding.Builder about(String topic, String subject, String message) {
    return Finding.of(Code.CHECK_FAILED, topic, message).subject(subject);
  }
}
