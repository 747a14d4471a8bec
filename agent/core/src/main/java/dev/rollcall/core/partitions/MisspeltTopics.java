package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.lookup.LookupResponse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Finds names in {@code rollcall.exclude} and {@code rollcall.share} that miss the topic which they
 * were meant to protect. Such a name is near one that the job reads, and is no topic itself.
 */
@RequiredArgsConstructor
public final class MisspeltTopics {
  /** As the user gave them. */
  private final Settings settings;

  private final Map<String, Set<String>> namesNear = new HashMap<>();
  private final Set<String> confirmed = new HashSet<>();
  private final Map<String, Long> doubtedSince = new HashMap<>();

  /** The topic that each was probably meant as. */
  private final Map<String, String> slips = new TreeMap<>();

  /** Some reader has topics of these names. */
  public void confirm(Set<String> names) {
    confirmed.addAll(names);
  }

  /** The names that may be meant as this topic. */
  public Set<String> doubtedFor(String topic) {
    Set<String> names = namesNear.computeIfAbsent(topic, settings::namesNear);
    names.removeIf(confirmed::contains);
    return names;
  }

  /** Returns the settings that are in force from now on, or null if they stay as they are. */
  public @Nullable Settings answered(LookupResponse response) {
    Map<String, String> before = new TreeMap<>(slips);
    confirm(response.confirmedNames);
    // An answer that lacks the job's own topic shows nothing about another.
    if (response.failure == null) {
      for (String topic : response.topics.keySet()) {
        doubtedFor(topic).stream()
            .filter(response.request.doubtedNames::contains)
            .forEach(name -> slips.put(name, topic));
      }
    }
    slips.keySet().removeIf(confirmed::contains);
    return slips.equals(before) ? null : settings.misspelling(slips);
  }

  /**
   * It is unfinished while a name has not been looked up. Nothing may be added or raised until
   * then.
   */
  public Decision decide(List<? extends TopicView> topics) {
    Decision decision = new Decision();
    for (TopicView topic : topics) {
      for (String name : doubtedFor(topic.name())) {
        if (topic.known() != null && !slips.containsKey(name) && !topic.spec().isOffline()) {
          decision.needAnswer(
              topic.reader(),
              doubtedSince.computeIfAbsent(name, any -> topic.reader().step()),
              true);
        }
      }
    }
    return decision;
  }
}
