package dev.rollcall.cli.history;

import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells a job's streams that a later one has taken over from those that still count. */
final class ReplacedStreams {
  /** Two missed signs of life. */
  private static final Duration SILENCE = Duration.ofMinutes(10);

  private final Map<String, Instant> lastOfRun;
  private final Map<String, StreamStatus> newestOfTopic = new HashMap<>();
  private @Nullable StreamStatus newest;

  ReplacedStreams(Collection<StreamStatus> streams, Map<String, Instant> lastOfRun) {
    this.lastOfRun = lastOfRun;
    for (StreamStatus stream : streams) {

      if (stream.hasVerdict() && !stream.name.equals(AttachMessage.JVM)) {
        newest = newest == null ? stream : newer(newest, stream);
        stream.topics.forEach(topic -> newestOfTopic.merge(topic, stream, ReplacedStreams::newer));
      }
    }
  }

  private static StreamStatus newer(StreamStatus one, StreamStatus other) {
    return other.first.isBefore(one.first) ? one : other;
  }

  boolean isReplaced(StreamStatus stream) {
    if (newest == null) {
      return false;
    }
    if (stream.topics.isEmpty()) {
      return follows(newest, stream);
    }
    // A later run may have dropped or excluded a topic. Only a long silence rules out a twin.
    boolean runIsOver =
        follows(newest, stream)
            && !newest.run.equals(stream.run)
            && (stream.hasEnded() || newest.last.isAfter(lastSign(stream).plus(SILENCE)));
    return runIsOver
        || stream.topics.stream().allMatch(topic -> follows(newestOfTopic.get(topic), stream));
  }

  private boolean follows(@Nullable StreamStatus later, StreamStatus earlier) {
    return later != null && later.first.isAfter(lastSign(earlier));
  }

  /** A stream that never ended lived at least as long as its JVM was heard of. */
  private Instant lastSign(StreamStatus stream) {
    return stream.hasEnded() ? stream.last : lastOfRun.getOrDefault(stream.run, stream.last);
  }
}
