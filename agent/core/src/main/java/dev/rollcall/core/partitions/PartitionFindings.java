package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** The words for partitions that are unread, added or caught up. */
public final class PartitionFindings {
  private PartitionFindings() {}

  /** The states cover the topic's partitions that have a leader; unread ones have no offset. */
  public static Finding unread(
      TopicAssignment assignment,
      Set<Integer> unread,
      Reason why,
      Collection<PartitionState> states) {
    long waiting = waitingIn(unread, states);
    String backlog =
        why == Reason.NO_LEADER || assignment.hidesCounts ? "" : " (" + waiting(waiting) + ")";
    String seen = covers(assignment) + " It does not read " + Words.partitions(unread) + backlog;
    return Finding.of(
            Code.PARTITIONS_UNREAD, assignment.topic, seen + ". " + because(why, assignment))
        .takesTimes(true)
        .fix(fix(why, assignment))
        .gist(
            why
                + " "
                + assignment.count
                + " "
                + unread.hashCode()
                + Words.ranges(unread)
                + assignment.split)
        .number("partitionCount", assignment.count)
        .number("unread", unread.size())
        .number("waiting", waiting)
        .partitions(states)
        .build();
  }

  /** For partitions that the job holds, but enters at their end. */
  public static Finding skipped(
      TopicAssignment assignment,
      Set<Integer> late,
      Reason why,
      Collection<PartitionState> states) {
    long waiting = waitingIn(late, states);
    String message =
        String.format(
            "%s, and the job has no offset for %s. With its auto.offset.reset it does"
                + " not read what was written there before it arrived%s. %s",
            has(assignment),
            Words.partitions(late),
            assignment.hidesCounts ? "" : " (up to " + Words.count(waiting, "record") + ")",
            because(why, assignment));
    return Finding.of(Code.PARTITIONS_UNREAD, assignment.topic, message)
        .subject("start")
        .fix(fix(why, assignment))
        .gist(why + " " + Words.ranges(late))
        .number("partitionCount", assignment.count)
        .number("unread", late.size())
        .number("waiting", waiting)
        .partitions(states)
        .build();
  }

  /** The states are those after the change. */
  public static Finding added(
      TopicAssignment assignment,
      Map<Integer, StartOffset> starts,
      Reason why,
      Collection<PartitionState> states) {
    Set<Integer> before = new TreeSet<>(assignment.held);
    before.removeAll(starts.keySet());
    Map<StartOffset.Source, List<Integer>> bySource = new EnumMap<>(StartOffset.Source.class);
    starts.forEach((p, s) -> bySource.computeIfAbsent(s.source(), k -> new ArrayList<>()).add(p));
    StringJoiner reading = new StringJoiner(" and ");
    bySource.forEach((source, some) -> reading.add(Words.partitions(some) + " " + source.phrase()));
    long waiting = starts.values().stream().mapToLong(StartOffset::waiting).sum();
    long skipped = starts.values().stream().mapToLong(StartOffset::skipped).sum();
    String seen =
        why == Reason.STARTS_AT_END
            ? has(assignment)
                + ", and the job has no offset for "
                + (starts.size() == 1 ? "one." : "some.")
            : covers(assignment);
    String skips = skipped == 0 ? "" : " That skips " + Words.count(skipped, "record") + ".";
    String message = seen + " Now reading " + reading + " (" + waiting(waiting) + ")." + skips;
    if (why == Reason.GREW_AT_END && assignment.commitsUnknown) {
      message += " The group's commits could not be read, so another reader would not show there.";
    }
    return Finding.of(Code.PARTITIONS_ADDED, assignment.topic, message)
        .fix(
            assignment.hasShare
                ? ""
                : "If another job reads them, set " + keepTo(assignment, before) + ".")
        .number("partitionCount", assignment.count)
        .takesTimes(true)
        .number("added", starts.size())
        .number("waiting", waiting)
        .number("skipped", skipped)
        .partitions(states)
        .build();
  }

  /** For new partitions that got a commit before they could be judged. */
  public static Finding judgedTooLate(String topic, Map<Integer, OffsetRange> before) {
    String message =
        String.format(
            "The job entered the new %s of %s before Rollcall had an answer. Unless it had an"
                + " earlier offset there, the job has skipped what was written until then.",
            Words.partitions(before.keySet()), topic);
    return Finding.of(Code.CHECK_FAILED, topic, message)
        .subject("start")
        .fix("To read those records, stop the job and set the group's offsets there back.")
        .ranges(TopicRanges.from(before))
        .build();
  }

  /** For new partitions that come to a member of a group without commits at second hand. */
  public static Finding maybeReadByAnother(String topic, Map<Integer, OffsetRange> before) {
    String message =
        String.format(
            "The job has no offset for the new %s of %s, and its group commits nothing. The group"
                + " may have read there already, so Rollcall cannot tell whether records were"
                + " skipped, and changes nothing.",
            Words.partitions(before.keySet()), topic);
    return Finding.of(Code.CHECK_FAILED, topic, message)
        .subject("rebalance")
        .fix("Commit offsets, or seek in a rebalance listener.")
        .ranges(TopicRanges.from(before))
        .build();
  }

  /** For partitions that were sent to their start after the job had read on from their end. */
  public static Finding sentBack(String topic, TopicRanges read) {
    long repeated = read.size();
    String message =
        String.format(
            "Rollcall's answer came after the job had entered new partitions of %s at their end."
                + " To get the earlier records, it reads %s again: %s.",
            topic, Words.count(repeated, "offset"), Words.list(read.phrases()));
    return Finding.of(Code.RECORDS_REPEATED, topic, message)
        .subject("late")
        .fix("To wait longer, raise -Drollcall.timeout.")
        .number("repeated", repeated)
        .ranges(read)
        .build();
  }

  /** For a partition that the job seeks in without having assigned it. */
  public static Finding addedForSeek(Partition partition) {
    String message =
        String.format(
            "The job has an offset for partition %s of %s, but did not assign it. Now reading it"
                + " from that offset.",
            partition.number(), partition.topic());
    return Finding.of(Code.PARTITIONS_ADDED, partition.topic(), message)
        .fix("If another job reads it, set rollcall.share to the partitions of this one.")
        .takesTimes(true)
        .number("added", 1)
        .build();
  }

  /** For added partitions that another reader in this JVM has since claimed. */
  public static Finding readTwice(String topic, Set<Integer> partitions) {
    String message =
        String.format(
            "Rollcall added %s of %s to this reader, and another reader in this JVM has since claimed"
                + " the same. Their records are read twice.",
            Words.partitions(partitions), topic);
    return Finding.of(Code.PARTITIONS_ADDED, topic, message)
        .subject("twice")
        .fix("If the job shares the topic out itself, set " + exclude(topic) + " and restart it.")
        .number("readTwice", partitions.size())
        .build();
  }

  public static Finding caughtUp(String topic, Set<Integer> partitions) {
    String message = "The job has read the backlog of " + Words.partitions(partitions);
    return Finding.of(Code.CAUGHT_UP, topic, message + " of " + topic + ".")
        .number("caughtUp", partitions.size())
        .build();
  }

  private static String because(Reason why, TopicAssignment assignment) {
    switch (why) {
      case UNCHANGEABLE:
        return ReaderFindings.whyUnread(assignment.readerType);
      case ONLY_IF_ASKED:
        return "Rollcall adds them only if a setting asks for it, since the query's checkpoint"
            + " would then name partitions that its assign option lacks.";
      case COMPACTED:
        return "The topic is compacted or transactional, and gaps in its offsets would fail this stream.";
      case LIBRARY_ASSIGNS:
        return "The library that drives it keeps its own list, and would not take more.";
      case UNKNOWN_LIBRARY:
        return "It is not known how the library that drives it takes an added partition.";
      case TAKES_OWN_ONLY:
        return "It did not take the records of an added partition, so Rollcall took that back.";
      case RESTORES_ASSIGNMENT:
        return "It restored its own assignment, so Rollcall took back what it had added.";
      case KEEPS_PAUSED:
        return "It keeps what Rollcall has added paused.";
      case ONCE_LISTED:
        return "The ledger shows that it used to list more itself, so another job may have the rest.";
      case GROUP_COMMITS:
        return "Its group has commits there, and the ledger does not show that Rollcall added them."
            + " Another job may read them.";
      case RAN_ON:
        return "Rollcall added them in an earlier run, and the job's own offsets have moved since"
            + " that ended. It has run on without them or elsewhere, or another job has its name.";
      case BAD_SETTING:
        return "Rollcall only reports, because one of its settings is wrong.";
      case OTHER_JOB:
        List<String> others = new ArrayList<>(assignment.split.keySet());
        others.remove(assignment.job);
        return "It seems to split the topic with " + Words.list(others) + ", in the same ledger.";
      case LOOKS_SHARDED:
        return "Its list of partitions ("
            + Words.ranges(assignment.held)
            + ") looks chosen on purpose.";
      case ASSIGNED_BY_HAND:
        return "It assigns its own partitions, so Rollcall adds more only if a setting asks for it.";
      case CRASH_LOOP:
        return "Its last "
            + assignment.failedStarts
            + " starts ended before their first batch with added partitions had succeeded, so"
            + " Rollcall only reports. Its store may refuse a new row.";
      case NO_LASTING_LEDGER:
        return "In cluster mode it has no ledger that lasts, so a restart could repeat records.";
      case ONLY_REPORTING:
        return "Rollcall changes nothing, because rollcall.mode is not repair.";
      case LEDGER_SILENT:
        return "Rollcall adds what is missing once the ledger answers.";
      case NOT_LOOKING:
        return "Rollcall adds partitions only at the start.";
      case NOT_POLLING:
        return "Rollcall adds them at the consumer's next poll that is not paused.";
      case NO_LEADER:
        return "Rollcall adds a partition once it has a leader.";
      case NAMED:
      case GREW_AT_END:
      case STARTS_AT_END:
        return "Started from these offsets, the job will not read them by itself.";
    }
    throw new AssertionError(why);
  }

  private static String fix(Reason why, TopicAssignment assignment) {
    String readWhole =
        "-Drollcall.topics="
            + (assignment.topicsSetting == null ? assignment.topic : assignment.topicsSetting);
    String orShare =
        " If another job reads the rest, set " + keepTo(assignment, assignment.held) + ".";
    switch (why) {
      case UNCHANGEABLE:
        return assignment.readerType.hidesAssignment()
            ? "Set auto.offset.reset=smallest in the job's Kafka settings."
            : ReaderFindings.howToRead(assignment.readerType) + orShare;
      case ONLY_IF_ASKED:
        return "Subscribe to the topic, list every partition, or set " + readWhole + "." + orShare;
      case COMPACTED:
        String gapFix =
            assignment.gapFix != null
                ? assignment.gapFix
                : "On Spark 2.4 or newer with the 0-10 connector, set "
                    + GapSupport.SETTING
                    + "=true.";
        return gapFix + " To add them despite the risk, set " + readWhole + ".";
      case LIBRARY_ASSIGNS:
      case TAKES_OWN_ONLY:
      case RESTORES_ASSIGNMENT:
      case KEEPS_PAUSED:
        return "Extend the job's own list of partitions, or restart it if it asks the cluster."
            + orShare;
      case OTHER_JOB:
        return ShareFindings.split(assignment) + " To read the whole topic, set " + readWhole + ".";
      case RAN_ON:
        return "If it is the same job, set "
            + readWhole
            + " to go on from where the ledger left off. Otherwise give each its own rollcall.job.";
      case BAD_SETTING:
        return "Correct the setting that CHECK_FAILED names.";
      case ONCE_LISTED:
      case GROUP_COMMITS:
      case UNKNOWN_LIBRARY:
      case LOOKS_SHARDED:
      case ASSIGNED_BY_HAND:
        return "To read the whole topic, set " + readWhole + "." + orShare;
      case CRASH_LOOP:
        return "Add the rows to the store, or set " + readWhole + " to try again.";
      case NO_LASTING_LEDGER:
        return "Set -Drollcall.ledger to a place that lasts. If the job stores every partition's"
            + " offset, set -Drollcall.ledger=off or "
            + readWhole
            + ".";
      case ONLY_REPORTING:
        return "To add them, run with -Drollcall.mode=repair.";
      case LEDGER_SILENT:
        return "To go on without it, set -Drollcall.ledger=off.";
      case NOT_LOOKING:
        return "Restart the job, or set -Drollcall.discovery.interval above 0.";
      case NOT_POLLING:
        return "Find out why it does not poll, and close it if it is no longer used.";
      case NO_LEADER:
        return "Bring back a broker that holds a replica.";
      case NAMED:
      case GREW_AT_END:
      case STARTS_AT_END:
        return "To read them, start the job with -javaagent:rollcall.jar." + orShare;
    }
    throw new AssertionError(why);
  }

  static long waitingIn(Set<Integer> partitions, Collection<PartitionState> states) {
    return states.stream()
        .filter(state -> partitions.contains(state.partition().number()))
        .mapToLong(PartitionState::waiting)
        .sum();
  }

  private static String has(TopicAssignment assignment) {
    return assignment.topic + " has " + Words.count(assignment.count, "partition");
  }

  private static String covers(TopicAssignment assignment) {
    long covered =
        assignment.held.stream().filter(partition -> partition < assignment.count).count();
    return has(assignment) + ", the job covers " + Words.number(covered) + ".";
  }

  private static String waiting(long records) {
    return Words.count(records, "record") + " waiting";
  }

  /** The setting that keeps the job to these partitions. A subscriber can have no share. */
  private static String keepTo(TopicAssignment assignment, Set<Integer> partitions) {
    return assignment.readerType.subscribes() || partitions.isEmpty()
        ? exclude(assignment.topic)
        : ShareFindings.setting(Share.keeping(assignment.topic, partitions, assignment.count));
  }

  private static String exclude(String topic) {
    return "-Drollcall.exclude=" + topic;
  }
}
