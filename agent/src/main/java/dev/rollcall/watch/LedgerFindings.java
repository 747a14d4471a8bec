package dev.rollcall.watch;

import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.ledger.ClaimPendingException;
import dev.rollcall.ledger.LedgerKey;
import java.io.IOException;

/** The words for a ledger that cannot be used as it should. */
final class LedgerFindings {
  private LedgerFindings() {}

  static Finding unreachable(String topic, IOException failure) {
    boolean pending = failure instanceof ClaimPendingException;
    String message =
        pending
            ? "An earlier run's claim on the ledger entry for " + topic + " has not lapsed yet."
            : "The ledger cannot be reached for " + topic + ": " + failure.getMessage() + ".";
    return about(topic, "ledger", message + " Rollcall keeps trying.")
        .fix(pending ? "" : "Check rollcall.ledger, or set -Drollcall.ledger=off.")
        .gist("pending " + pending)
        .build();
  }

  static Finding unwritable(String topic, String why) {
    String message =
        "The ledger cannot be written for "
            + topic
            + ": "
            + why
            + ". The repair goes on, but the next start may read added partitions again.";
    return about(topic, "ledger-write", message)
        .fix("Set -Drollcall.ledger to a writable folder, to zk://hosts/path or to off.")
        .gist("")
        .build();
  }

  static Finding unused(String topic, String why, boolean newer, String place) {
    String message =
        "The ledger entry for "
            + topic
            + " is not used: "
            + why
            + ". Partitions that are added may be read again.";
    String fix =
        newer
            ? "Run the release of Rollcall that wrote it, or delete " + place + "."
            : "In repair mode, a new entry replaces it.";
    return about(topic, "ledger-entry", message).fix(fix).build();
  }

  static Finding shared(LedgerKey key, String place) {
    String message =
        "Two jobs named '"
            + key.job()
            + "' were seen to read "
            + key.topic()
            + " at the same time, and they share a ledger. Neither resumes from it, so partitions"
            + " that are added may be read again at each start.";
    return about(key.topic(), "ledger-shared", message)
        .fix(
            "Give each its own -Drollcall.job. If one job overlapped itself, delete " + place + ".")
        .build();
  }

  private static Finding.Builder about(String topic, String subject, String message) {
    return Finding.of(Code.CHECK_FAILED, topic, message).subject(subject);
  }
}
