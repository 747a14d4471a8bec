package dev.rollcall.core;

import dev.rollcall.boot.settings.NamedRange;
import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.partitions.MisspeltTopics;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.sizes.FetchSizes;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the core knows of one reader. {@code ReaderEvents} and {@code ReaderSteps} work on it.
 */
final class ReaderState {
  final ReaderContext context;
  final Map<String, TopicState> topics = new TreeMap<>();

  /** The topics that it no longer assigns. Their account goes on if it comes back to one. */
  final Map<String, TopicSnapshot> formerTopics = new TreeMap<>();

  private final Map<String, OffsetTracker> histories = new HashMap<>();
  final FetchSizes sizes;
  final CheckProgress check = new CheckProgress();
  final Outbox outbox = new Outbox();
  private final SharedTopics sharedTopics;

  /** What its last decision lacked, and offered. */
  Decision decision = new Decision();

  /** Partitions where retention could overtake the job between two checks, and end it. */
  Set<Partition> nearLogStart = Collections.emptySet();

  /** The findings of its last decision that concern no one topic. */
  final List<Finding> conditions = new ArrayList<>();

  @Nullable Finding ok;

  ReaderState(ReaderContext context, Fetcher fetcher, SharedTopics sharedTopics) {
    this.context = context;
    this.sizes = new FetchSizes(fetcher);
    this.sharedTopics = sharedTopics;
  }

  /** It makes the topic known if it is not. */
  TopicState topic(String name) {
    return topics.computeIfAbsent(
        name,
        any -> {
          SharedTopic shared = sharedTopics.of(context.spec(), name);
          formerTopics.remove(name);
          TopicState topic =
              new TopicState(
                  new HeldTopic(context, name),
                  shared,
                  outbox,
                  histories.computeIfAbsent(name, first -> new OffsetTracker()));
          shared.add(topic);
          return topic;
        });
  }

  /** What one reader holds bears on the plans of its siblings. */
  void holdingsChanged() {
    topics.values().forEach(topic -> sharedTopics.changed(topic.shared));
  }

  /** It no longer counts as a sibling on this topic. */
  void leave(TopicState topic) {
    sharedTopics.remove(topic);
  }

  /** The topics that the user has not ruled out. */
  List<TopicState> checked() {
    List<TopicState> checked = new ArrayList<>(topics.values());
    checked.removeIf(topic -> context.settings().excludes(topic.name()));
    return checked;
  }

  /** A subscriber may be given any partition, and some readers do not show which they have. */
  boolean reads(NamedRange range) {
    TopicState topic = topics.get(range.topic());
    if (topic == null || context.settings().excludes(range.topic())) {
      return false;
    }
    TopicInfo known = topic.held.known();
    if (range.partition() == NamedRange.ALL || known == null) {
      return true;
    }
    ReaderType type = context.spec().readerType;
    return (type.takesDetours() && !type.subscribes())
        ? topic.held.held().containsKey(range.partition())
        : range.partition() < known.count();
  }

  List<TopicView> checkedViews() {
    return checked().stream().map(topic -> topic.held).collect(Collectors.toList());
  }

  /** The next decision asks again for what it still lacks. */
  void forgetRequests() {
    check.renew(context.step());
    sizes.forgetRequests();
    topics.values().forEach(TopicState::forgetRequests);
  }

  void judgeSizes() {
    sizes.judge(context, checkedViews());
  }

  void addTo(LookupRequest request, MisspeltTopics misspelt) {
    Pattern pattern = context.spec().pattern();
    if (context.topicsAtStart == null && pattern != null) {
      request.patterns.add(pattern);
    }
    request.confirmsAbsence |= context.topicsAtStart == null;
    for (TopicState topic : checked()) {
      request.doubtedNames.addAll(misspelt.doubtedFor(topic.name()));
      topic.addTo(request, decision.waiting);
    }
  }
}
