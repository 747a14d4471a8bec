package dev.rollcall.cli;

import dev.rollcall.cluster.Cluster;
import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Words;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.offsets.StoredOffsets;
import dev.rollcall.rules.ExpiryRules;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.PartitionRules;
import dev.rollcall.rules.Style;
import dev.rollcall.rules.Supply;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stored offsets beside the cluster's partitions, judged by the agent's rules. */
final class OffsetCheck {
  private final CheckOptions options;
  private final boolean hasOffsets;
  private final Map<String, Set<Integer>> held = new TreeMap<>();
  private final Map<String, TopicLayout> layouts;
  private final Map<String, List<PartitionState>> states = new TreeMap<>();

  /** With no offsets, it only learns the topics' partitions. */
  OffsetCheck(Cluster cluster, @Nullable StoredOffsets stored, CheckOptions options)
      throws IOException {
    this.options = options;
    hasOffsets = stored != null;
    Map<Partition, Long> offsets = stored == null ? Collections.emptyMap() : stored.offsets();
    options.topics.forEach(topic -> held.put(topic, new TreeSet<>()));
    for (Partition partition : offsets.keySet()) {
      if (options.topics.isEmpty() || held.containsKey(partition.topic())) {
        held.computeIfAbsent(partition.topic(), topic -> new TreeSet<>()).add(partition.number());
      }
    }
    layouts = cluster.topics(held.keySet());
    new TreeMap<>(cluster.bounds(partitions(layouts)))
        .forEach(
            (partition, bounds) ->
                states
                    .computeIfAbsent(partition.topic(), topic -> new ArrayList<>())
                    .add(new PartitionState(partition, offsets.get(partition), bounds)));
  }

  static Set<Partition> partitions(Map<String, TopicLayout> layouts) {
    Set<Partition> partitions = new HashSet<>();
    layouts.forEach(
        (topic, layout) ->
            IntStream.range(0, layout.count())
                .forEach(number -> partitions.add(new Partition(topic, number))));
    return partitions;
  }

  /** Those that exist. */
  Set<String> topics() {
    return layouts.keySet();
  }

  /** Of the partitions that have a leader, in order. */
  List<PartitionState> states() {
    return states.values().stream().flatMap(List::stream).collect(Collectors.toList());
  }

  /** Where the partitions without an offset start. */
  Map<Partition, Long> missingStarts() {
    Map<Partition, Long> starts = new HashMap<>();
    held.forEach(
        (topic, own) -> {
          TopicLayout layout = layouts.get(topic);
          if (layout == null || own.isEmpty() || !own.containsAll(leaderless(topic, layout))) {
            throw new CommandFailure(
                "The offsets of " + topic + " cannot be completed, so none are printed.");
          }
          statesOf(topic).stream()
              .filter(state -> state.offset() == null)
              .forEach(state -> starts.put(state.partition(), state.bounds().start()));
        });
    return starts;
  }

  List<Finding> judge(Map<String, TopicLimits> limits, Settings settings) {
    List<Finding> findings = new ArrayList<>();
    held.forEach(
        (topic, own) -> {
          TopicLayout layout = layouts.get(topic);
          if (layout == null) {
            findings.add(
                failed(
                    topic,
                    "The cluster shows no topic " + topic + ".",
                    "Check the name, and this login's right to describe it."));
          } else if (hasOffsets && own.isEmpty()) {
            findings.add(
                failed(
                    topic,
                    "The offsets hold none for " + topic + ".",
                    "Check the name, and that the offsets are this job's."));
          } else if (hasOffsets) {
            Style style = options.plainConsumer ? Style.PLAIN_ASSIGN : Style.SPARK_ASSIGN;
            boolean compacted = limits.containsKey(topic) && limits.get(topic).compacted();
            Supply supply =
                new Supply(topic, style, layout.count(), own)
                    .gapsWouldFail(compacted && !options.plainConsumer);
            unread(topic, supply, layout, settings).ifPresent(findings::add);
            findings.addAll(outOfRange(topic, own, layout));
          }
        });
    return findings;
  }

  private Optional<Finding> unread(
      String topic, Supply supply, TopicLayout layout, Settings settings) {
    Set<Integer> missing = PartitionRules.missing(supply, settings);
    if (options.group == null) {
      return missing.isEmpty()
          ? Optional.empty()
          : Optional.of(
              PartitionFindings.unread(
                  supply, missing, PartitionRules.judge(supply, settings), statesOf(topic)));
    }
    // A subscriber may commit nothing for a partition until that has had a record.
    long waiting = 0;
    Set<Integer> withRecords = new TreeSet<>();
    for (PartitionState state : statesOf(topic)) {
      if (missing.contains(state.partition().number()) && state.waiting() > 0) {
        withRecords.add(state.partition().number());
        waiting += state.waiting();
      }
    }
    if (withRecords.isEmpty()) {
      return Optional.empty();
    }
    String message =
        topic
            + " has "
            + Words.count(layout.count(), "partition")
            + ", and group "
            + options.group
            + " has no commit for "
            + Words.partitions(withRecords)
            + " ("
            + Words.count(waiting, "record")
            + " waiting).";
    return Optional.of(
        Finding.of(Code.PARTITIONS_UNREAD, topic, message)
            .fix(
                "Commits do not show why. Run the job with Rollcall attached and -Drollcall.mode=report to find out.")
            .number("partitionCount", layout.count())
            .number("unread", withRecords.size())
            .number("waiting", waiting)
            .partitions(statesOf(topic))
            .build());
  }

  private List<Finding> outOfRange(String topic, Set<Integer> own, TopicLayout layout) {
    List<Finding> findings = new ArrayList<>();
    List<PartitionState> below = ExpiryRules.below(statesOf(topic));
    if (!below.isEmpty()) {
      findings.add(ExpiryRules.belowStart(topic, below));
    }
    List<PartitionState> beyond = ExpiryRules.beyond(statesOf(topic));
    if (!beyond.isEmpty()) {
      findings.add(ExpiryRules.beyondEnd(topic, beyond));
    }
    Optional.ofNullable(ExpiryRules.recordsExpired(topic, statesOf(topic), false))
        .ifPresent(findings::add);
    List<Integer> absent =
        own.stream().filter(number -> number >= layout.count()).collect(Collectors.toList());
    if (!absent.isEmpty()) {
      String message =
          "The offsets name "
              + Words.partitions(absent)
              + ", but "
              + topic
              + " has only "
              + Words.count(layout.count(), "partition")
              + ".";
      findings.add(
          Finding.of(
                  Code.OFFSET_OUT_OF_RANGE,
                  topic,
                  message + " The topic was re-created, or the offsets are another cluster's.")
              .subject("absent")
              .fix("Correct them in the job's store.")
              .number("outOfRange", absent.size())
              .build());
    }
    Set<Integer> leaderless = leaderless(topic, layout);
    if (!leaderless.isEmpty()) {
      findings.add(
          failed(
              topic,
              topic + " has no leader for " + Words.partitions(leaderless) + ".",
              "Bring back a broker that holds a replica, and check again."));
    }
    return findings;
  }

  private Set<Integer> leaderless(String topic, TopicLayout layout) {
    Set<Integer> numbers = IntStream.range(0, layout.count()).boxed().collect(Collectors.toSet());
    statesOf(topic).forEach(state -> numbers.remove(state.partition().number()));
    return numbers;
  }

  private List<PartitionState> statesOf(String topic) {
    return states.getOrDefault(topic, Collections.emptyList());
  }

  private static Finding failed(String topic, String message, String fix) {
    return Finding.of(Code.CHECK_FAILED, topic, message).fix(fix).build();
  }
}
