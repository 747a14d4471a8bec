package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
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
final class MisspeltTopics {
  private final Core core;

  /** As the user gave them. */
  private final Settings settings;

  private final Map<String, Set<String>> namesNear = new HashMap<>();
  private final Set<String> confirmed = new HashSet<>();
  private final Map<String, Long> doubtedSince = new HashMap<>();

  /** The topic that each was probably meant as. */
  private final Map<String, String> slips = new TreeMap<>();

  void addTo(LookupRequest request, ReaderState reader) {
    reader.checked().forEach(topic -> request.doubtedNames.addAll(doubted(topic.name)));
  }

  /** Returns the settings that are in force from now on, or null if they stay as they are. */
  @Nullable Settings answered(LookupRequest request, LookupResponse answer) {
    Map<String, String> before = new TreeMap<>(slips);
    confirmed.addAll(answer.confirmedNames);
    // An answer that lacks the job's own topic shows nothing about another.
    for (String topic :
        answer.failure == null ? answer.layouts.keySet() : Collections.<String>emptySet()) {
      doubted(topic).stream()
          .filter(request.doubtedNames::contains)
          .forEach(name -> slips.put(name, topic));
    }
    slips.keySet().removeIf(this::isTopic);
    return slips.equals(before) ? null : settings.misspelling(slips);
  }

  /** Nothing is added or raised while a name has not been looked up. */
  void holdBack(Decision decision, ReaderState reader) {
    for (TopicState topic : reader.checked()) {
      for (String name : doubted(topic.name)) {
        if (topic.snapshot != null && !slips.containsKey(name) && !reader.spec.offline) {
          decision.needAnswer(doubtedSince.computeIfAbsent(name, any -> core.step), true);
          decision
              .status
              .moves
              .values()
              .removeIf(move -> move.kind != AssignmentChange.Kind.WITHHOLD);
          decision.status.raise = null;
        }
      }
    }
  }

  private Set<String> doubted(String topic) {
    Set<String> names = namesNear.computeIfAbsent(topic, settings::namesNear);
    names.removeIf(this::isTopic);
    return names;
  }

  private boolean isTopic(String name) {
    return confirmed.contains(name)
        || core.readers.values().stream().anyMatch(reader -> reader.topics.containsKey(name));
  }
}
