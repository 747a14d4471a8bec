package dev.rollcall.cli.report;

import dev.rollcall.cli.history.JobStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.EqualsAndHashCode;

/** One topic across the fleet: who reads which of its partitions. */
final class TopicStatus {
  /** A count beyond this comes from a damaged line. */
  private static final int MAX_PARTITIONS = 1_000_000;

  /** Each pair of them is compared. */
  private static final int MAX_PARTS_COMPARED = 1_000;

  /** The newest that knows the topic's size. */
  final ObservedTopic newest;

  final int count;
  final List<ObservedTopic> observations;

  /** The jobs, by what they read. */
  final Map<Part, List<String>> jobs = new LinkedHashMap<>();

  /** Empty too where a job's partitions are not known. */
  final Set<Integer> unread;

  /** The partitions that two shards both read, and the jobs concerned. */
  final Set<Integer> overlap = new TreeSet<>();

  final Set<String> overlapping = new TreeSet<>();

  /** What a job reads of the topic, over all its streams. */
  @EqualsAndHashCode
  static final class Part {
    final Set<Integer> held = new TreeSet<>();
    final Set<Integer> own = new TreeSet<>();
    boolean hasShare;
    boolean subscribes;

    boolean isKnown() {
      return subscribes || hasShare || !held.isEmpty();
    }

    /** Jobs that both supply a partition do different work, unless both are told a share. */
    boolean splitsWith(Part other) {
      boolean apart =
          !own.isEmpty() && !other.own.isEmpty() && Collections.disjoint(own, other.own);
      return !subscribes && !other.subscribes && (apart || (hasShare && other.hasShare));
    }
  }

  private TopicStatus(List<ObservedTopic> observations) {
    this.observations = observations;
    ObservedTopic byClock =
        Collections.max(
            observations,
            Comparator.comparing((ObservedTopic each) -> each.count > 0)
                .thenComparing(each -> each.time));
    // A topic only grows, so more partitions under the same id outweigh a clock.
    newest =
        observations.stream()
            .filter(each -> each.topicId != null && each.topicId.equals(byClock.topicId))
            .filter(each -> each.count > byClock.count)
            .max(Comparator.comparingInt(each -> each.count))
            .orElse(byClock);
    count = Math.min(newest.count, MAX_PARTITIONS);
    Map<String, Part> parts = new TreeMap<>();
    for (ObservedTopic observed : observations) {
      Part part = parts.computeIfAbsent(observed.job, any -> new Part());
      part.subscribes |= observed.subscribes;
      part.hasShare |= observed.hasShare && !observed.subscribes;
      if (!observed.subscribes) {
        part.held.addAll(observed.held);
        part.own.addAll(observed.own);
      }
    }
    parts.forEach((job, part) -> jobs.computeIfAbsent(part, any -> new ArrayList<>()).add(job));
    boolean mayAllBeRead =
        jobs.keySet().stream().anyMatch(each -> each.subscribes || !each.isKnown());
    unread =
        IntStream.range(0, mayAllBeRead ? 0 : count)
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    jobs.keySet().forEach(part -> part.held.forEach(unread::remove));
    findOverlap();
  }

  /** Those with something wrong come first, then those with the most jobs. */
  static List<TopicStatus> of(Collection<JobStatus> jobs) {
    Map<String, List<List<ObservedTopic>>> byName = new TreeMap<>();
    jobs.stream()
        .flatMap(job -> job.streams().stream())
        .flatMap(stream -> ObservedTopic.of(stream).stream())
        .sorted(Comparator.comparing(observed -> observed.cluster.isEmpty()))
        .forEachOrdered(
            each -> add(each, byName.computeIfAbsent(each.topic, any -> new ArrayList<>())));
    return byName.values().stream()
        .flatMap(List::stream)
        .map(TopicStatus::new)
        .sorted(
            Comparator.comparing(TopicStatus::isFine)
                .thenComparing(each -> -each.observations.size()))
        .collect(Collectors.toList());
  }

  boolean isFine() {
    return unread.isEmpty() && overlap.isEmpty();
  }

  /** Whether the topic has grown since. */
  boolean outdates(ObservedTopic observed) {
    return observed.count > 0 && observed.count < newest.count;
  }

  private static void add(ObservedTopic observed, List<List<ObservedTopic>> namesakes) {
    for (List<ObservedTopic> topic : namesakes) {
      if (topic.get(0).isOfTheSameTopicAs(observed)) {
        topic.add(observed);
        return;
      }
    }
    namesakes.add(new ArrayList<>(Collections.singleton(observed)));
  }

  private void findOverlap() {
    List<Map.Entry<Part, List<String>>> all =
        jobs.entrySet().stream().limit(MAX_PARTS_COMPARED).collect(Collectors.toList());
    for (Map.Entry<Part, List<String>> one : all) {
      for (Map.Entry<Part, List<String>> other : all) {
        Set<Integer> held = other.getKey().held;
        boolean twoJobs = !one.equals(other) || one.getValue().size() > 1;
        if (twoJobs
            && one.getKey().splitsWith(other.getKey())
            && !Collections.disjoint(one.getKey().held, held)) {
          one.getKey().held.stream().filter(held::contains).forEach(overlap::add);
          overlapping.addAll(one.getValue());
        }
      }
    }
  }
}
