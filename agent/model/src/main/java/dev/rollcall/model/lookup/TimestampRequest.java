package dev.rollcall.model.lookup;

import dev.rollcall.boot.settings.Share;
import java.util.HashMap;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/**
 * Which records' timestamps one reader needs of one topic. That hangs on the logs' bounds, and is
 * settled within the same check, so that a finding has its times when it is first said.
 */
@RequiredArgsConstructor
@ToString
public final class TimestampRequest {
  final String topic;

  /** The reader will find those of its share from this partition up to be unread, if they exist. */
  private final int firstUnread;

  private final @Nullable Share share;

  /** The group whose commits the reader is about to start from. */
  private final @Nullable String group;

  /** Looked at if they hold a record. */
  public final Map<Integer, Long> behind = new HashMap<>();

  /** Looked at if they have expired. */
  public final Map<Integer, Long> positions = new HashMap<>();

  void chooseOffsets(TopicInfo info) {
    Map<Integer, Long> commits = info.commitsOf(group);
    info.bounds.forEach(
        (number, log) -> {
          long position = positions.getOrDefault(number, commits.getOrDefault(number, log.end()));
          boolean unread = number >= firstUnread && (share == null || share.contains(number));
          long usual = unread || position < log.start() ? log.start() : log.end();
          long offset = Math.max(log.start(), behind.getOrDefault(number, usual));
          if (offset < log.end()) {
            info.lookedAt.putIfAbsent(number, offset);
          }
        });
  }
}
