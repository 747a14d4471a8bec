package dev.rollcall.store.findings;

import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says when one stream's state is worth writing: news at once, and mere progress seldom. */
final class StateWriteThrottle {
  private static final Duration USUAL_WAIT = Duration.ofMinutes(5);
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  /** A wide topic's state is a long line. */
  private static final Duration WAIT_PER_PARTITION = Duration.ofSeconds(5);

  private @Nullable StreamSnapshot written;
  private @Nullable StreamSnapshot offered;
  private @Nullable Instant firstWrite;
  private Instant progressDue = Instant.MIN;

  /** Each write at a rest moves this on by one wait. It may run ahead by the longest wait. */
  private Instant restsPaidUntil = Instant.MIN;

  /** To be asked once for each new state. */
  boolean isDue(StreamSnapshot state, Instant time) {
    StreamSnapshot last = written;
    StreamSnapshot previous = offered;
    offered = state;
    if (last == null || previous == null) {
      return true;
    }
    if (state.equals(last)) {
      return false;
    }
    if (state.urgent() || !time.isBefore(progressDue) || !gist(state).equals(gist(last))) {
      return true;
    }
    // A job that has read all there is may be stopped next, by a signal that leaves no time to
    // write.
    boolean rests =
        progress(state).equals(progress(previous)) && !progress(state).equals(progress(last));
    if (rests && restsPaidUntil.isBefore(time.plus(LONGEST_WAIT))) {
      restsPaidUntil = Collections.max(Arrays.asList(restsPaidUntil, time)).plus(waitFor(state));
      return true;
    }
    return false;
  }

  void written(StreamSnapshot state, Instant time) {
    written = state;
    firstWrite = firstWrite == null ? time : firstWrite;
    // A young stream waits no longer than it has lived, so that a short run leaves an account.
    Duration age = Duration.between(firstWrite, time);
    progressDue = time.plus(Collections.min(Arrays.asList(waitFor(state), age)));
  }

  /** Makes any change due. */
  void hurry() {
    progressDue = Instant.MIN;
  }

  private static Duration waitFor(StreamSnapshot state) {
    long partitions = state.topics.stream().mapToLong(topic -> topic.partitions.size()).sum();
    Duration bySize = WAIT_PER_PARTITION.multipliedBy(partitions);
    return Collections.min(
        Arrays.asList(LONGEST_WAIT, Collections.max(Arrays.asList(USUAL_WAIT, bySize))));
  }

  private static List<Object> progress(StreamSnapshot state) {
    List<Object> progress = new ArrayList<>();
    state.topics.forEach(
        topic -> progress.add(Arrays.asList(topic.account.processed, topic.account.repeated)));
    return progress;
  }

  /** All but the numbers that move while nothing happens. */
  private static List<Object> gist(StreamSnapshot state) {
    List<Object> gist = new ArrayList<>();
    gist.add(state.facts);
    for (TopicSnapshot topic : state.topics) {
      HistorySnapshot account = topic.account;
      gist.add(Arrays.asList(topic.topic, topic.excluded, topic.count, topic.share, topic.facts));
      gist.add(Arrays.asList(account.topicId, account.recreatedAt, account.needs, topic.withheld));
      gist.add(Arrays.asList(starts(account.expired), starts(account.skipped)));
      gist.add(Arrays.asList(starts(account.failed), account.doubted));
      for (PartitionSnapshot each : topic.partitions) {
        gist.add(Arrays.asList(each.partition, each.reading, each.position == null));
      }
    }
    return gist;
  }

  /** Retention makes the same loss longer at each check. */
  private static List<List<Long>> starts(List<List<Long>> ranges) {
    List<List<Long>> starts = new ArrayList<>();
    ranges.forEach(row -> starts.add(row.subList(0, 2)));
    return starts;
  }
}
