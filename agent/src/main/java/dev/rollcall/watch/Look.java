package dev.rollcall.watch;

import dev.rollcall.cluster.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One round of questions to a cluster, asked once for all the streams that are due. */
final class Look {
  final Cluster cluster;
  final Settings settings;
  private final Set<String> topics;
  private @Nullable Map<String, TopicLayout> layouts;
  private @Nullable Map<String, Map<Integer, Bounds>> bounds;
  private @Nullable Map<String, TopicLimits> limits;
  private @Nullable IOException failure;

  Look(Cluster cluster, Settings settings, Set<String> topics) {
    this.cluster = cluster;
    this.settings = settings;
    this.topics = topics;
  }

  /** Null if the topic does not exist. */
  @Nullable TopicLayout layout(String topic) throws IOException {
    return layouts().get(topic);
  }

  /** The bounds of the topic's partitions that have a leader. */
  Map<Integer, Bounds> bounds(String topic) throws IOException {
    if (bounds == null) {
      Set<Partition> led = new HashSet<>();
      layouts()
          .forEach(
              (name, layout) ->
                  IntStream.range(0, layout.count())
                      .filter(layout::hasLeader)
                      .forEach(number -> led.add(new Partition(name, number))));
      bounds = Partitions.byTopic(led.isEmpty() ? new HashMap<>() : ask(() -> cluster.bounds(led)));
    }
    return bounds.getOrDefault(topic, Collections.emptyMap());
  }

  /** The limits of the topics that exist. */
  Map<String, TopicLimits> limits() throws IOException {
    if (limits == null) {
      limits = cluster.limits(layouts().keySet(), settings);
    }
    return limits;
  }

  private Map<String, TopicLayout> layouts() throws IOException {
    if (layouts == null) {
      layouts = ask(() -> cluster.topics(topics));
    }
    return layouts;
  }

  /** A cluster that failed one stream is not asked again for the next in the same round. */
  private <T> T ask(Question<T> question) throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      return question.ask();
    } catch (IOException unanswered) {
      failure = unanswered;
      throw unanswered;
    }
  }

  private interface Question<T> {
    T ask() throws IOException;
  }
}
