package dev.rollcall.cli.report;

import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.findings.Code;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The records that a job has lost or is about to. Those that it is merely behind on are not. */
final class RecordsAtRisk {
  /** In partitions that it does not read, or behind something that stops it. */
  final double unread;

  final double expired;
  final double skipped;

  RecordsAtRisk(JobStatus job, Accounts accounts) {
    // By topic and partition, since a job's streams may tell of the same one.
    Map<List<Object>, Long> allUnread = new HashMap<>();
    Map<List<Object>, Long> allExpired = new HashMap<>();
    Map<List<Object>, Long> allSkipped = new HashMap<>();
    for (TopicAccount topic : accounts.of(job.name())) {
      topic
          .partitions()
          .forEach(
              (number, account) -> {
                List<Object> key = Arrays.asList(topic.topic(), number);
                allExpired.merge(key, account.expired().size(), Math::max);
                allSkipped.merge(key, account.skipped().size(), Math::max);
              });
    }
    for (StreamStatus stream : job.streams()) {
      boolean stopped = stream.standing().stream().anyMatch(RecordsAtRisk::stops);
      OffsetCounts.of(stream, accounts)
          .forEach(
              (topic, offsetCounts) -> {
                for (OffsetCounts counted : offsetCounts) {
                  List<Object> key = Arrays.asList(topic, counted.partition);
                  allUnread.merge(key, stopped || !counted.isRead ? counted.waiting : 0, Math::max);
                  allExpired.merge(key, counted.expired, Math::max);
                }
              });
    }
    unread = sum(allUnread);
    expired = sum(allExpired);
    skipped = sum(allSkipped);
  }

  double total() {
    return unread + expired + skipped;
  }

  private static boolean stops(FindingsLine found) {
    return found.is(Code.RECORD_TOO_LARGE)
        || found.is(Code.OFFSET_OUT_OF_RANGE)
        || found.is(Code.EXPIRY_NEAR);
  }

  private static double sum(Map<List<Object>, Long> counts) {
    return counts.values().stream().mapToDouble(count -> count).sum();
  }
}
