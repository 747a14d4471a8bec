package dev.rollcall.core;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Which records' times one reader needs of one topic. That hangs on the logs' bounds, and is
 * settled within the same check, so that a finding has its times when it is first said.
 */
@RequiredArgsConstructor
final class TimestampRequest {
  private final String topic;

  /** The partitions that the reader will find to be unread, if they exist. */
  private final IntPredicate isNew;

  /** The group whose commits the reader is about to start from. */
  private final @Nullable String group;

  /** Looked at if they hold a record. */
  final Map<Integer, Long> behind = new HashMap<>();

  /** Looked at if they have expired. */
  final Map<Integer, Long> positions = new HashMap<>();

  void addOffsets(LookupResponse answer, Map<Partition, Long> offsets) {
    Map<Partition, Long> commits = answer.commits.getOrDefault(group, Collections.emptyMap());
    for (Map.Entry<Integer, Bounds> each :
        answer.bounds.getOrDefault(topic, Collections.emptyMap()).entrySet()) {
      int number = each.getKey();
      Bounds log = each.getValue();
      Partition partition = new Partition(topic, number);
      long position = positions.getOrDefault(number, commits.getOrDefault(partition, log.end()));
      long usual = isNew.test(number) || position < log.start() ? log.start() : log.end();
      long offset = Math.max(log.start(), behind.getOrDefault(number, usual));
      if (offset < log.end()) {
        offsets.putIfAbsent(partition, offset);
      }
    }
  }
}
