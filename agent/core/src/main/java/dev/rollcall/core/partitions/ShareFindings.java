package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The words for a job that reads part of a topic on purpose, and for an excluded topic. */
public final class ShareFindings {
  /** Tells the findings about a share from others with the same code. */
  private static final String SUBJECT = "share";

  private static final int LONGEST_SETTING = 100;

  /** An operator cleans up by this list, so it is cut much later than others. */
  private static final int MAX_RANGES = 100;

  private ShareFindings() {}

  public static Finding withheld(Share share, Set<Integer> partitions) {
    String which = Words.partitions(partitions) + " of " + share.topic();
    return Finding.of(
            Code.PARTITIONS_WITHHELD,
            share.topic(),
            "Rollcall keeps the job from reading " + which + ", outside its share.")
        .fix(
            String.format(
                "Start the job with %s from now on. If it stores offsets, delete the rows for %s,"
                    + " unless another job uses the same rows.",
                setting(share), which))
        .number("withheld", partitions.size())
        .build();
  }

  /** For what the job processed before it was kept to its share. */
  public static Finding doubled(String topic, TopicRanges processed) {
    long sum = processed.size();
    List<String> each = processed.phrases();
    String message =
        String.format(
            "The job has read %s of %s outside its share: %s%s. If another job has read them too,"
                + " they are doubled.",
            Words.count(sum, "offset"),
            topic,
            String.join(", ", each.subList(0, Math.min(each.size(), MAX_RANGES))),
            each.size() > MAX_RANGES ? ", and more that the findings file names" : "");
    return Finding.of(Code.RECORDS_REPEATED, topic, message)
        .subject(SUBJECT)
        .ranges(processed)
        .fix("If the output is not idempotent, remove the repeats from it.")
        .number("repeated", sum)
        .build();
  }

  /** For a mode that changes nothing. */
  public static Finding onlyReported(Share share, Set<Integer> outside) {
    String message =
        reads(share, outside) + " Rollcall changes nothing, because rollcall.mode is not repair.";
    return Finding.of(Code.SETTING_IGNORED, share.topic(), message)
        .subject(SUBJECT)
        .fix("To keep it to its share, run with -Drollcall.mode=repair.")
        .build();
  }

  public static Finding cannotNarrow(Share share, Set<Integer> outside) {
    String message = " Rollcall cannot take partitions from this kind of reader.";
    return failed(share.topic(), reads(share, outside) + message)
        .fix("Take them out of the job's own list.")
        .build();
  }

  public static Finding notYetNarrowed(Share share, Set<Integer> outside) {
    String message = " Rollcall withholds them at its next batch or poll, and there has been none.";
    return failed(share.topic(), reads(share, outside) + message)
        .fix("Find out why the job does not go on.")
        .build();
  }

  public static Finding subscribes(String topic) {
    String message = "The job subscribes to " + topic + ", so its share has no effect.";
    return failed(topic, message).fix("Take " + topic + " out of rollcall.share.").build();
  }

  public static Finding empty(Share share, int count) {
    String message =
        String.format(
            "%s has %s, and none is in the job's share.",
            share.topic(), Words.count(count, "partition"));
    return failed(share.topic(), message)
        .subject("empty share")
        .fix("Check " + setting(share) + ". Partitions count from 0.")
        .build();
  }

  /** For new partitions that lie outside a fixed share. */
  public static Finding outgrown(
      Share share,
      TopicAssignment assignment,
      Set<Integer> unread,
      Collection<PartitionState> states) {
    int count = assignment.count;
    long waiting = PartitionFindings.waitingIn(unread, states);
    String message =
        String.format(
            "%s has grown to %s. The job's share leaves out the new %s%s, and no job in"
                + " its ledger is known to read there.",
            share.topic(),
            Words.count(count, "partition"),
            Words.partitions(unread),
            assignment.hidesCounts ? "" : " (" + Words.count(waiting, "record") + " waiting)");
    return Finding.of(Code.PARTITIONS_UNREAD, share.topic(), message)
        .subject("growth")
        .fix(
            "Add what is new to rollcall.share, of this job or of another with the same"
                + " rollcall.ledger.")
        .gist(count + " " + unread.hashCode() + " " + Words.ranges(unread))
        .number("partitionCount", count)
        .number("unread", unread.size())
        .number("waiting", waiting)
        .partitions(states)
        .build();
  }

  /** For added partitions that turn out to be other jobs' own. */
  public static Finding overlap(
      TopicAssignment assignment, Set<Integer> twice, Collection<String> jobs) {
    String message =
        String.format(
            "Rollcall added %s of %s to this job, and the ledger now shows %s reading there. If"
                + " the jobs split the topic between them, those records are read twice.",
            Words.partitions(twice), assignment.topic, Words.list(jobs));
    return Finding.of(Code.RECORDS_REPEATED, assignment.topic, message)
        .subject("overlap")
        .fix(
            String.format(
                "%s The attach command does that with no restart. If this job must read the whole"
                    + " topic, set -Drollcall.topics=%s.",
                split(assignment), assignment.topic))
        .number("readTwice", twice.size())
        .build();
  }

  public static Finding excluded(String topic) {
    String message = "rollcall.exclude names " + topic + ", so Rollcall does not check it.";
    return Finding.of(Code.NOT_CHECKED, topic, message)
        .subject("exclude")
        .forTheFileOnly(true)
        .fix("If the job reads part of the topic on purpose, set rollcall.share instead.")
        .build();
  }

  /** For a topic that is excluded after the agent has changed the job's partitions. */
  public static Finding notUndone(
      String topic, Set<Integer> own, Set<Integer> added, Set<Integer> withheld) {
    String message =
        "rollcall.exclude undoes nothing."
            + (added.isEmpty()
                ? ""
                : String.format(
                    " The job goes on reading %s of %s, which Rollcall added.",
                    Words.partitions(added), topic))
            + (withheld.isEmpty()
                ? ""
                : String.format(
                    " Rollcall still withholds %s of %s.", Words.partitions(withheld), topic));
    return failed(topic, message)
        .fix(
            String.format(
                "To go back to the job's own partitions, take %s out of rollcall.exclude, and set"
                    + " %s.",
                topic, own.isEmpty() ? "rollcall.share" : setting(Share.of(topic, own))))
        .build();
  }

  /** The settings that keep this job and its partners apart, as a sentence. */
  static String split(TopicAssignment assignment) {
    List<String> each = new ArrayList<>();
    assignment.split.forEach(
        (job, share) ->
            each.add(setting(share) + " on " + (job.equals(assignment.job) ? "this job" : job)));
    return "Set " + Words.list(each) + ".";
  }

  /** A list that was cut short would be a wrong setting. */
  static String setting(Share share) {
    String value = share.toString();
    return value.length() > LONGEST_SETTING ? "rollcall.share" : "-Drollcall.share=" + value;
  }

  private static String reads(Share share, Set<Integer> outside) {
    return String.format(
        "The job reads %s of %s, outside its share.", Words.partitions(outside), share.topic());
  }

  private static Finding.Builder failed(String topic, String message) {
    return Finding.of(Code.CHECK_FAILED, topic, message).subject(SUBJECT);
  }
}
