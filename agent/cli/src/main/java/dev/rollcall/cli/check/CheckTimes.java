package dev.rollcall.cli.check;

import dev.rollcall.core.rules.LagRules;
import dev.rollcall.core.rules.LagWords;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Adds time to one job's check: how old its unread records are, and whether its offsets move. */
final class CheckTimes {
  private final List<OffsetCheck> topics;
  private final ClusterLook look;
  private final Map<Partition, LogSample> firsts = new HashMap<>();

  CheckTimes(List<OffsetCheck> topics, ClusterLook look, Cluster cluster) {
    this.topics = topics;
    this.look = look;
    Map<Partition, Long> oldest = new HashMap<>();
    topics.forEach(topic -> oldest.putAll(LagRules.oldestUnread(judgedStates(topic))));
    try {
      firsts.putAll(oldest.isEmpty() ? firsts : cluster.firstRecords(oldest, look.logs));
    } catch (IOException unseen) {
      // The lag then says that the timestamps could not be read.
      firsts.clear();
    }
    for (OffsetCheck topic : topics) {
      topic.lag = judgedStates(topic).isEmpty() ? null : measure(topic, topic.states);
    }
  }

  /** Compares the job with where it stood at an earlier look. */
  void watch(Map<Partition, Long> before, ClusterLook earlier, long watchMillis) {
    boolean anyMoved =
        topics.stream()
            .flatMap(topic -> topic.stored.entrySet().stream())
            .anyMatch(now -> !now.getValue().equals(before.get(now.getKey())));
    for (OffsetCheck topic : topics) {
      List<PartitionState> still = new ArrayList<>();
      double gained = 0;
      boolean seenTwice = true;
      for (PartitionState now : topic.states) {
        Long offset = before.get(now.partition());
        Bounds log = earlier.logs.get(now.partition());
        if (offset == null || log == null) {
          seenTwice &= now.waiting() == 0;
          continue;
        }
        gained += (double) (log.waitingFrom(offset) - now.waiting());
        // What came during the watch has not waited for all of it.
        PartitionState then = new PartitionState(now.partition(), offset, log);
        if (offset.equals(now.offset())
            && now.waiting() > 0
            && LagRules.waits(then, firsts.get(now.partition()))) {
          still.add(now);
        }
      }
      if (!still.isEmpty()) {
        topic.findings.add(CheckFindings.standsStill(topic.topic, still, anyMoved, watchMillis));
      } else if (seenTwice && topic.lag != null) {
        LagRules.estimateCatchUp(topic.lag, gained, look.time - earlier.time);
      }
    }
  }

  /** Gives each finding the times of the partitions that it is about, and warns of expiry. */
  void amendFindings() {
    for (OffsetCheck topic : topics) {
      topic.findings.replaceAll(
          finding -> LagWords.amend(finding, measure(topic, subjectOf(finding)), look.time));
      Optional.ofNullable(
              LagRules.expiryNear(
                  topic.topic, judgedStates(topic), firsts, look.retention(topic.topic), look.time))
          .ifPresent(topic.findings::add);
    }
  }

  private LagSnapshot measure(OffsetCheck topic, List<PartitionState> states) {
    return LagRules.measure(states, firsts, look.retention(topic.topic));
  }

  /** A finding about unread partitions also lists those that are read. */
  private static List<PartitionState> subjectOf(Finding finding) {
    boolean listsAll = finding.code() == Code.PARTITIONS_UNREAD && finding.subject().isEmpty();
    return finding.partitions().stream()
        .filter(state -> !listsAll || state.offset() == null)
        .collect(Collectors.toList());
  }

  private static List<PartitionState> judgedStates(OffsetCheck topic) {
    return topic.stored.isEmpty() ? Collections.emptyList() : topic.states;
  }
}
