package dev.rollcall.rules;

import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Words;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The words for partitions that are unread, added or caught up. */
public final class PartitionFindings {
  private PartitionFindings() {}

  /** The states cover the topic's partitions that have a leader; unread ones have no offset. */
  public static Finding unread(
      Supply supply, Set<Integer> unread, Reason why, Collection<PartitionState> states) {
    long waiting = waitingIn(unread, states);
    String backlog = why == Reason.NO_LEADER ? "" : " (" + waiting(waiting) + ")";
    String message =
        covers(supply)
            + " It does not read "
            + Words.partitions(unread)
            + backlog
            + ". "
            + because(why, supply);
    return Finding.of(Code.PARTITIONS_UNREAD, supply.topic, message)
        .fix(fix(why, supply))
        .gist(why + " " + supply.count + " " + unread.hashCode() + " " + Words.ranges(unread))
        .number("partitionCount", supply.count)
        .number("unread", unread.size())
        .number("waiting", waiting)
        .partitions(states)
        .build();
  }

  /** For partitions that the job holds, but enters at their end. */
  public static Finding skipped(
      Supply supply, Set<Integer> late, Reason why, Collection<PartitionState> states) {
    long waiting = waitingIn(late, states);
    String message =
        has(supply)
            + ", and the job has no offset for the newer "
            + Words.partitions(late)
            + ". With its auto.offset.reset it does not read what was written there before it"
            + " arrived (up to "
            + Words.count(waiting, "record")
            + "). "
            + because(why, supply);
    return Finding.of(Code.PARTITIONS_UNREAD, supply.topic, message)
        .subject("start")
        .fix(fix(why, supply))
        .gist(why + " " + Words.ranges(late))
        .number("partitionCount", supply.count)
        .number("unread", late.size())
        .number("waiting", waiting)
        .partitions(states)
        .build();
  }

  /** The states are those after the change. */
  public static Finding added(
      Supply supply, Map<Integer, Start> starts, Reason why, Collection<PartitionState> states) {
    Map<Start.Source, List<Integer>> bySource = new EnumMap<>(Start.Source.class);
    starts.forEach((p, s) -> bySource.computeIfAbsent(s.source(), k -> new ArrayList<>()).add(p));
    StringJoiner reading = new StringJoiner(" and ");
    bySource.forEach((source, some) -> reading.add(Words.partitions(some) + " " + source.phrase()));
    long waiting = starts.values().stream().mapToLong(Start::waiting).sum();
    long skipped = starts.values().stream().mapToLong(Start::skipped).sum();
    String seen =
        why == Reason.STARTS_AT_END
            ? has(supply) + ", and the job has no offset for the newer ones."
            : covers(supply);
    String skips = skipped == 0 ? "" : " That skips " + Words.count(skipped, "record") + ".";
    String message = seen + " Now reading " + reading + " (" + waiting(waiting) + ")." + skips;
    return Finding.of(Code.PARTITIONS_ADDED, supply.topic, message)
        .fix("If another job reads them, set " + exclude(supply.topic) + ".")
        .number("partitionCount", supply.count)
        .number("added", starts.size())
        .number("waiting", waiting)
        .number("skipped", skipped)
        .partitions(states)
        .build();
  }

  /** For new partitions that got a commit before they could be judged. */
  public static Finding judgedTooLate(String topic, Set<Integer> partitions) {
    String message =
        "The job entered the new "
            + Words.partitions(partitions)
            + " of "
            + topic
            + " before Rollcall had an answer, and the group now has a commit there. If it had none"
            + " before, the job has skipped what was written until then.";
    return Finding.of(Code.CHECK_FAILED, topic, message)
        .subject("start")
        .fix("To read those records, stop the job and set the group's offsets there back.")
        .build();
  }

  /** For a partition that the job seeks in without having assigned it. */
  public static Finding addedForSeek(Partition partition) {
    String message =
        "The job has an offset for partition "
            + partition.number()
            + " of "
            + partition.topic()
            + ", but did not assign it. Now reading it from that offset.";
    return Finding.of(Code.PARTITIONS_ADDED, partition.topic(), message)
        .fix("If another job reads it, set " + exclude(partition.topic()) + ".")
        .number("added", 1)
        .build();
  }

  /** For added partitions that another reader in this JVM has since claimed. */
  public static Finding readTwice(String topic, Set<Integer> partitions) {
    String message =
        "Rollcall added "
            + Words.partitions(partitions)
            + " of "
            + topic
            + " to this reader, and a sibling in this JVM has since claimed the same. Their"
            + " records are read twice.";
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

  /** The states say how far earlier runs got in each partition that the job lacks again. */
  public static Finding storeDrops(String topic, Style style, List<PartitionState> dropped) {
    Map<Integer, Long> offsets = new TreeMap<>();
    dropped.forEach(state -> offsets.put(state.partition().number(), state.offset()));
    String message =
        "The job read "
            + Words.partitions(offsets.keySet())
            + " of "
            + topic
            + " in an earlier run, and has started without "
            + (offsets.size() == 1 ? "it" : "them")
            + (style.isDirectStream()
                ? " again: its store does not keep a new partition."
                : " again.");
    List<String> pairs = new ArrayList<>();
    offsets.forEach((partition, offset) -> pairs.add(partition + ":" + offset));
    String fix =
        style.isDirectStream()
            ? "The ledger stands in for it. To mend the store, add these partition:offset rows"
                + " as they stood at this start: "
                + Words.list(pairs)
                + "."
            : "Each start reads from the group's commit there, or without one from the log's start."
                + " Extend the job's own list of partitions.";
    return Finding.of(Code.STORE_DROPS_PARTITION, topic, message)
        .fix(fix)
        .number("dropped", offsets.size())
        .partitions(dropped)
        .build();
  }

  private static String because(Reason why, Supply supply) {
    switch (why) {
      case UNCHANGEABLE:
        return "Rollcall does not change this kind of stream.";
      case COMPACTED:
        return "The topic is compacted, and gaps in its offsets would fail this stream.";
      case LOOKS_SHARDED:
        return "Its share (" + Words.ranges(supply.held) + ") looks chosen on purpose.";
      case ASSIGNED_BY_HAND:
        return "It assigns by hand, so its share may be chosen on purpose.";
      case CRASH_LOOP:
        return "Its last "
            + supply.failedStarts
            + " starts ended before their first batch with added partitions had succeeded, so"
            + " Rollcall only reports. Its store may refuse a new row.";
      case ONLY_REPORTING:
        return "Rollcall changes nothing in this mode.";
      case LEDGER_SILENT:
        return "Rollcall adds what is missing once the ledger answers.";
      case NOT_LOOKING:
        return "Rollcall adds partitions only at the start.";
      case NOT_POLLING:
        return "Rollcall adds them at the consumer's next poll that is not paused.";
      case NO_LEADER:
        return "Rollcall adds a partition once it has a leader.";
      default:
        return "With Rollcall attached, the job reads what is missing.";
    }
  }

  private static String fix(Reason why, Supply supply) {
    String readWhole = "-Drollcall.topics=" + supply.topic;
    String orExclude = " If another job reads the rest, set " + exclude(supply.topic) + ".";
    switch (why) {
      case UNCHANGEABLE:
        return supply.style == Style.RECEIVER
            ? "Set auto.offset.reset=smallest in the receiver's Kafka settings."
            : "Subscribe to the topic, or list every partition." + orExclude;
      case COMPACTED:
        return "On Spark 2.4 or newer with the 0-10 connector, set"
            + " spark.streaming.kafka.allowNonConsecutiveOffsets=true. To add them despite the"
            + " risk, set "
            + readWhole
            + ".";
      case LOOKS_SHARDED:
      case ASSIGNED_BY_HAND:
        return "To read the whole topic, set " + readWhole + "." + orExclude;
      case CRASH_LOOP:
        return "Add the rows to the store, or set " + readWhole + " to try again.";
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
      default:
        return "Attach it, or add the offsets to the job's store." + orExclude;
    }
  }

  private static long waitingIn(Set<Integer> partitions, Collection<PartitionState> states) {
    return states.stream()
        .filter(state -> partitions.contains(state.partition().number()))
        .mapToLong(PartitionState::waiting)
        .sum();
  }

  private static String has(Supply supply) {
    return supply.topic + " has " + Words.count(supply.count, "partition");
  }

  private static String covers(Supply supply) {
    long covered = supply.held.stream().filter(partition -> partition < supply.count).count();
    return has(supply) + ", the job covers " + Words.number(covered) + ".";
  }

  private static String waiting(long records) {
    return Words.count(records, "record") + " waiting";
  }

  private static String exclude(String topic) {
    return "-Drollcall.exclude=" + topic;
  }
}
