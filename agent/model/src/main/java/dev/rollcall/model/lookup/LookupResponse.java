package dev.rollcall.model.lookup;

import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** What a cluster said to a {@link LookupRequest}, as far as it got. Its maker alone changes it. */
@RequiredArgsConstructor
@ToString
public final class LookupResponse {
  public final LookupRequest request;

  /** All topics, if they were listed. */
  public final Set<String> listing = new HashSet<>();

  /** Those that exist. */
  public final Map<String, TopicInfo> topics = new HashMap<>();

  /** By group. Such a failure blocks only the decisions that need commits. */
  public final Map<String, String> commitFailures = new HashMap<>();

  /** Those of {@link LookupRequest#doubtedNames} that are topics. */
  public final Set<String> confirmedNames = new HashSet<>();

  /** Why topics or their bounds are missing. */
  public @Nullable String failure;

  public TopicInfo add(String topic, TopicLayout layout) {
    TopicInfo info = new TopicInfo(topic, layout, request.step, request.askedAt);
    topics.put(topic, info);
    return info;
  }

  /** Every partition of those of its topics that pass the test. */
  public Set<Partition> partitionsOf(Predicate<String> wanted) {
    Map<String, TopicLayout> layouts = new HashMap<>();
    topics.values().stream()
        .filter(info -> wanted.test(info.topic))
        .forEach(info -> layouts.put(info.topic, info.layout));
    return Partitions.all(layouts);
  }

  /**
   * Once the bounds are in: chooses the records whose timestamps are needed. Mostly there are none.
   */
  public Map<Partition, Long> chooseRecordsToLookAt() {
    for (TimestampRequest wanted : request.timestamps) {
      Optional.ofNullable(topics.get(wanted.topic)).ifPresent(wanted::chooseOffsets);
    }
    Map<Partition, Long> offsets = new HashMap<>();
    topics.forEach((topic, info) -> offsets.putAll(Partitions.of(topic, info.lookedAt)));
    return offsets;
  }
}
