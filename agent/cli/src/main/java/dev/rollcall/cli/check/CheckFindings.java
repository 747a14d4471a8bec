package dev.rollcall.cli.check;

import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.core.history.LedgerFindings;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Times;
import dev.rollcall.model.findings.Words;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The words for what only {@code check} meets. */
final class CheckFindings {
  private static final String WITHOUT_LEDGER =
      "If no job has read the missing partitions for this one, give --ledger off.";

  private CheckFindings() {}

  static Finding noTopic(String topic) {
    String fix = "Check the name, and this login's right to describe it.";
    return failed(topic, "The cluster shows no topic " + topic + ".", fix);
  }

  static Finding noOffsets(String topic) {
    String fix = "Check the name, and that the offsets are this job's.";
    return failed(topic, "The offsets hold none for " + topic + ".", fix);
  }

  static Finding noLeader(String topic, Set<Integer> leaderless) {
    String message = topic + " has no leader for " + Words.partitions(leaderless) + ".";
    return failed(topic, message, "Bring back a broker that holds a replica, and check again.");
  }

  /** For commits and checkpoints, which may lack a partition that the job would find by itself. */
  static Optional<Finding> withoutOffset(
      StoredOffsets job, String topic, int count, List<PartitionState> states) {
    List<PartitionState> unread =
        states.stream()
            .filter(state -> state.offset() == null && state.waiting() > 0)
            .collect(Collectors.toList());
    if (unread.isEmpty()) {
      return Optional.empty();
    }
    boolean commits = job.kind() == StoredOffsets.Kind.COMMITS;
    String group = job.job().isEmpty() ? "the group" : "group " + job.job();
    String message =
        String.format(
            "%s has %s, and %s for %s (%s waiting).",
            topic,
            Words.count(count, "partition"),
            commits ? group + " has no commit" : "the query's last batch has no offset",
            partitions(unread),
            Words.count(waiting(unread), "record"));
    String fix =
        commits
            ? "Commits do not show why. Flink finds new partitions only with its discovery on: set"
                + " flink.partition-discovery.interval-millis for FlinkKafkaConsumer, or"
                + " partition.discovery.interval.ms for KafkaSource. Run any other job with Rollcall"
                + " attached and -Drollcall.mode=report to find out."
            : "A query that subscribes finds them at its next batch. One with assign never does:"
                + " add them to that option, and restart it from the same checkpoint.";
    return Optional.of(
        unread(topic, message, unread)
            .fix(fix)
            .number("partitionCount", count)
            .partitions(states)
            .build());
  }

  static Finding standsStill(
      String topic, List<PartitionState> still, boolean othersMoved, long millis) {
    String message =
        String.format(
            "The offset of %s of %s did not move in %s, while records waited (%s waiting). %s",
            partitions(still),
            topic,
            Times.duration(millis),
            Words.count(waiting(still), "record"),
            othersMoved ? "Other offsets of the job did." : "Nor did any other offset of the job.");
    String fix =
        othersMoved
            ? "Look for a paused partition, a stuck task or member, or a record that is too large."
            : "If the job runs, and saves its offsets less often than that, watch for longer.";
    return unread(topic, message, still).subject("still").fix(fix).partitions(still).build();
  }

  static Finding notExportedAgain(String file) {
    return failed(
        null,
        file + " was not written again during the watch, so it cannot show whether the job moves.",
        "Export the offsets to it again while check waits.");
  }

  static Finding noEntry(String topic, String doubt) {
    return failed(
        topic,
        doubt,
        "Give the job's rollcall.job and rollcall.ledger with --job and --ledger. "
            + WITHOUT_LEDGER);
  }

  /** The refusal of an entry, with what a person can do about it here. */
  static Finding unfitEntry(String topic, String why, ListedEntry listed) {
    String fix =
        "If job '" + listed.job() + "' has run since the export, stop it and export again.";
    return LedgerFindings.unused(topic, why, false, listed.place())
        .withFix(
            fix
                + " To read the missing partitions from their start all the same, give --ledger off.");
  }

  static Finding onlyInLedger(
      String topic, ListedEntry listed, Map<Partition, Long> reached, List<PartitionState> states) {
    List<PartitionState> added =
        states.stream()
            .filter(state -> reached.containsKey(state.partition()))
            .collect(Collectors.toList());
    String message =
        String.format(
            "The offsets lack %s of %s, which job '%s' reads only while Rollcall is attached (%s"
                + " waiting). Its ledger entry, %s, has %s.",
            Words.partitions(numbers(reached.keySet())),
            topic,
            listed.job(),
            Words.count(waiting(added), "record"),
            listed.place(),
            pairs(reached));
    return unread(topic, message, added)
        .subject("ledger")
        .fix(
            "To mend the store, stop the job, export its offsets, and write back what --complete"
                + " prints. If these offsets are not that job's, give --job or --ledger off.")
        .partitions(added)
        .build();
  }

  static Finding ledgerTrails(String topic) {
    String message =
        "The store is ahead of the ledger in "
            + topic
            + ": the job has run without Rollcall since, or a batch failed, or it was killed. After"
            + " a kill, the ledger may lack the last batch, which would then be read again.";
    return Finding.of(Code.STORE_DROPS_PARTITION, topic, message)
        .subject("trails")
        .fix("Run the job once more with Rollcall, stop it gracefully, and export again.")
        .build();
  }

  static Finding staleRows(String topic, ListedEntry listed, Map<Partition, Long> reached) {
    String message =
        String.format(
            "The offsets of %s of %s are behind what job '%s' has processed (%s), so a start from"
                + " them reads records again.",
            Words.partitions(numbers(reached.keySet())), topic, listed.job(), pairs(reached));
    return Finding.of(Code.STORE_DROPS_PARTITION, topic, message)
        .fix("Leave those rows out of the export, and --complete fills them in from the ledger.")
        .build();
  }

  static Finding notEnded(String topic, ListedEntry listed) {
    String message =
        "The ledger has no record that job '"
            + listed.job()
            + "' has ended, so its offsets in "
            + topic
            + " may still be moving.";
    return Finding.of(Code.STORE_DROPS_PARTITION, topic, message)
        .subject("running")
        .fix("If it is running, stop it and export them again.")
        .build();
  }

  static Finding failed(@Nullable String topic, String message, String fix) {
    return Finding.of(Code.CHECK_FAILED, topic, message).fix(fix).build();
  }

  private static Finding.Builder unread(String topic, String message, List<PartitionState> unread) {
    return Finding.of(Code.PARTITIONS_UNREAD, topic, message)
        .number("unread", unread.size())
        .number("waiting", waiting(unread));
  }

  private static long waiting(List<PartitionState> states) {
    return states.stream().mapToLong(PartitionState::waiting).sum();
  }

  private static String partitions(List<PartitionState> states) {
    return Words.partitions(
        numbers(states.stream().map(PartitionState::partition).collect(Collectors.toList())));
  }

  private static List<Integer> numbers(Collection<Partition> partitions) {
    return partitions.stream().map(Partition::number).collect(Collectors.toList());
  }

  private static String pairs(Map<Partition, Long> offsets) {
    Map<Integer, Long> byNumber = new TreeMap<>();
    offsets.forEach((partition, offset) -> byNumber.put(partition.number(), offset));
    return Words.offsets(byNumber);
  }
}
