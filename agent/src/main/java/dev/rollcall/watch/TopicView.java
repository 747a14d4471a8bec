package dev.rollcall.watch;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that one check knows of one topic, for one reader. */
final class TopicView {
  final Look look;
  final Settings settings;
  final Traits traits;
  final String topic;
  final TopicLayout layout;
  final Map<Integer, Bounds> bounds;
  final Holding holding;

  /** The next offset to read, where it is known. The checks fill it in as they learn more. */
  final Map<Integer, Long> offsets = new TreeMap<>();

  /** The partitions that nobody reads. */
  final Set<Integer> unread = new TreeSet<>();

  private @Nullable Map<Integer, Long> commits;

  TopicView(Look look, Traits traits, String topic, TopicLayout layout, Holding holding)
      throws IOException {
    this.look = look;
    this.settings = look.settings;
    this.traits = traits;
    this.topic = topic;
    this.layout = layout;
    this.bounds = look.bounds(topic);
    this.holding = holding;
  }

  /** The group's commits. They are asked for only if a check needs them. */
  Map<Integer, Long> commits() throws IOException {
    if (commits == null) {
      String group = traits.kafka.group();
      Map<Partition, Long> found =
          group == null
              ? Collections.emptyMap()
              : look.cluster.commits(group, Partitions.of(topic, from(0)));
      commits = Partitions.byTopic(found).getOrDefault(topic, Collections.emptyMap());
    }
    return commits;
  }

  /** The topic's partitions from this one up. */
  Set<Integer> from(int first) {
    return IntStream.range(first, layout.count())
        .boxed()
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether the job leaves it to the group's commits where its partitions start. */
  boolean reliesOnCommits() {
    return holding.offsets.isEmpty();
  }

  boolean gapsWouldFail() throws IOException {
    TopicLimits limits = traits.acceptsGaps ? null : look.limits().get(topic);
    return limits != null && limits.compacted();
  }

  /** The state of each partition that is unread, or whose offset is known. */
  List<PartitionState> states() {
    List<PartitionState> states = states(offsets);
    states.addAll(unreadStates(unread));
    return states;
  }

  List<PartitionState> states(Map<Integer, Long> at) {
    return states(at.keySet(), at);
  }

  List<PartitionState> unreadStates(Set<Integer> partitions) {
    return states(partitions, Collections.emptyMap());
  }

  private List<PartitionState> states(Set<Integer> partitions, Map<Integer, Long> at) {
    List<PartitionState> states = new ArrayList<>();
    for (Integer number : partitions) {
      Bounds log = bounds.get(number);
      if (log != null) {
        states.add(new PartitionState(new Partition(topic, number), at.get(number), log));
      }
    }
    return states;
  }
}
