package dev.rollcall.cli.history;

import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.store.findings.Moment;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells a job's streams that a later one has taken over from those that still count. */
final class ReplacedStreams {
  /** Two missed signs of life. */
  private static final Duration SILENCE = Duration.ofMinutes(10);

  private final StreamOrder order;
  private final Map<String, StreamStatus> newestOfTopic = new HashMap<>();
  private @Nullable StreamStatus newest;

  ReplacedStreams(Collection<StreamStatus> streams, Map<String, Moment> lastOfRun) {
    order = new StreamOrder(lastOfRun);
    for (StreamStatus stream : streams) {
      if (stream.hasVerdict() && !stream.name.equals(AttachMessage.JVM)) {
        newest = newest == null ? stream : newer(newest, stream);
        stream.topics.forEach(topic -> newestOfTopic.merge(topic, stream, this::newer));
      }
    }
  }

  private StreamStatus newer(StreamStatus one, StreamStatus other) {
    boolean isOlder =
        order.follows(one, other)
            || (other.first.isBefore(one.first) && !order.follows(other, one));
    return isOlder ? one : other;
  }

  boolean isReplaced(StreamStatus stream) {
    if (newest == null || newest.equals(stream)) {
      return false;
    }
    if (stream.topics.isEmpty()) {
      return follows(newest, stream);
    }
    // A later run may have dropped or excluded a topic. Only a long silence rules out a twin.
    boolean runIsOver =
        follows(newest, stream)
            && !newest.run.equals(stream.run)
            && (stream.hasEnded() || outlives(newest, stream));
    return runIsOver
        || stream.topics.stream().allMatch(topic -> follows(newestOfTopic.get(topic), stream));
  }

  private boolean follows(@Nullable StreamStatus later, StreamStatus earlier) {
    return later != null && order.follows(later, earlier);
  }

  /** Where the clocks disagree, only the later stream's own age shows how long the silence is. */
  private boolean outlives(StreamStatus later, StreamStatus earlier) {
    return later.last.isAfter(order.lastSign(earlier).time.plus(SILENCE))
        || later.last.isAfter(later.first.plus(SILENCE));
  }
}
