package dev.rollcall.core.rules;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The words for offsets that the job passed while the agent could not look. */
public final class DoubtFindings {
  private DoubtFindings() {}

  public static Finding failedBeforeAnUnseenRun(String topic, Map<Integer, OffsetRange> ranges) {
    return naming(
        topic,
        "unseen-run",
        ranges,
        "A batch of "
            + topic
            + " failed in an earlier run."
            + " A later run is not in the ledger, so Rollcall cannot tell whether it processed ");
  }

  public static Finding startedUnchecked(String topic, Map<Integer, OffsetRange> ranges) {
    return naming(
        topic,
        "unseen-start",
        ranges,
        "The job started on "
            + topic
            + " before Rollcall could read the group's commits."
            + " If one of those had expired, the job was reset, and has skipped ");
  }

  public static Finding noTimestamps(String topic, Map<Integer, OffsetRange> ranges) {
    return naming(
        topic,
        "start-time",
        ranges,
        "The job has no offset for "
            + Words.partitions(ranges.keySet())
            + " of "
            + topic
            + ", and Rollcall could read no timestamps to tell whether the records there are old."
            + " It changes nothing, so the job may skip ");
  }

  private static Finding naming(
      String topic, String subject, Map<Integer, OffsetRange> ranges, String lead) {
    List<String> each = new ArrayList<>();
    ranges.forEach((partition, range) -> each.add(range + " in partition " + partition));
    Finding.Builder finding =
        Finding.of(Code.CHECK_FAILED, topic, lead + "offsets " + Words.list(each) + ".")
            .subject(subject);
    ranges.forEach(finding::range);
    return finding.build();
  }
}
