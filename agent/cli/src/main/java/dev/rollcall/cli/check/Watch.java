package dev.rollcall.cli.check;

import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.core.lag.LagRules;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;

/**
 * The first look of {@code check --watch}, which shows at the second whether a job's offsets move.
 */
@RequiredArgsConstructor
final class Watch {
  private final List<StoredOffsets> earlierJobs;
  private final LookupResponse earlier;

  /** The job's offsets were read so many milliseconds apart. */
  void compare(StoredOffsets job, List<OffsetCheck> topics, long watchMillis, long now) {
    for (StoredOffsets before : earlierJobs) {
      if (before.job().equals(job.job())) {
        Map<Partition, Long> offsets = before.offsets();
        boolean anyMoved =
            topics.stream()
                .flatMap(topic -> topic.stored.entrySet().stream())
                .anyMatch(at -> !at.getValue().equals(offsets.get(at.getKey())));
        topics.forEach(topic -> compare(topic, offsets, anyMoved, watchMillis, now));
      }
    }
  }

  private void compare(
      OffsetCheck topic,
      Map<Partition, Long> before,
      boolean anyMoved,
      long watchMillis,
      long now) {
    TopicInfo then = earlier.topics.get(topic.topic);
    List<PartitionState> still = new ArrayList<>();
    double gained = 0;
    boolean seenTwice = true;
    for (PartitionState state : topic.states) {
      Long offset = before.get(state.partition());
      Bounds log = then == null ? null : then.bounds.get(state.partition().number());
      if (offset == null || log == null) {
        seenTwice &= state.waiting() == 0;
        continue;
      }
      gained += (double) (log.waitingFrom(offset) - state.waiting());
      // What came during the watch has not waited for all of it.
      boolean waitedThen =
          LagRules.waits(
              new PartitionState(state.partition(), offset, log),
              topic.firstRecords.get(state.partition()));
      if (offset.equals(state.offset()) && state.waiting() > 0 && waitedThen) {
        still.add(state);
      }
    }
    if (!still.isEmpty()) {
      topic.findings.add(
          topic.withTimes(
              CheckFindings.standsStill(topic.topic, still, anyMoved, watchMillis), still));
    } else if (seenTwice && topic.lag != null) {
      LagRules.estimateCatchUp(topic.lag, gained, now - earlier.request.askedAt);
    }
  }
}
