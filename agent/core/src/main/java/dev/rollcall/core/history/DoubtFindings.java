package dev.rollcall.core.history;

import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;

/** The words for offsets that the job passed while the agent could not look. */
public final class DoubtFindings {
  static final String IF_MISSING =
      "If the job's output lacks those records, read them with rollcall.replay.";

  private DoubtFindings() {}

  public static Finding beyondTheLedger(String topic, TopicRanges ranges) {
    return naming(
        topic,
        "unseen-run",
        ranges,
        "The job has started "
            + topic
            + " beyond the last position in the ledger. A run was killed, or wrote no ledger, so Rollcall cannot tell whether it processed ");
  }

  public static Finding logsCut(String topic, TopicRanges ranges) {
    return naming(
        topic,
        "cut",
        ranges,
        "A log of "
            + topic
            + " ends before what the job has processed, as after an unclean leader election. Other records will get, or have got, ");
  }

  public static Finding startedUnchecked(String topic, TopicRanges ranges) {
    return naming(
        topic,
        "unseen-start",
        ranges,
        "The job started on "
            + topic
            + " before Rollcall could read the group's commits."
            + " If one of those had expired, the job was reset, and has skipped ");
  }

  public static Finding noTimestamps(String topic, TopicRanges ranges) {
    return naming(
        topic,
        "start-time",
        ranges,
        "The job has no offset for "
            + Words.partitions(ranges.partitions())
            + " of "
            + topic
            + ", and Rollcall could read no timestamps to tell whether the records there are old."
            + " It changes nothing, so the job may skip ");
  }

  private static Finding naming(String topic, String subject, TopicRanges ranges, String lead) {
    return Finding.of(
            Code.CHECK_FAILED, topic, lead + "offsets " + Words.list(ranges.phrases()) + ".")
        .subject(subject)
        .fix(IF_MISSING)
        .ranges(ranges)
        .build();
  }
}
