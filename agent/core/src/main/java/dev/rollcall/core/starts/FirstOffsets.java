package dev.rollcall.core.starts;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.TopicView;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import lombok.Getter;

/**
 * The offsets and commits that a reader was first seen to have in one topic. Later ones have moved
 * on, and would hide what a partition without an offset got in the meantime.
 */
final class FirstOffsets {
  private Map<Integer, Long> commits = Collections.emptyMap();
  private final Map<Integer, Long> choices = new TreeMap<>();
  private final Set<Integer> everHad = new HashSet<>();

  /** Whether the group had a commit at the last look. It is true until there has been one. */
  @Getter private boolean groupMayCommit = true;

  void answered(TopicView topic) {
    groupMayCommit = topic.hasCommits() ? !topic.commits().isEmpty() : groupMayCommit;
    commits = commits.isEmpty() ? topic.commits() : commits;
  }

  /**
   * A subscriber starts the partitions of one assignment at these offsets or {@link SeekTarget}s.
   */
  void chose(Map<Integer, Long> starts) {
    if (choices.isEmpty()) {
      choices.putAll(starts);
    }
    starts.keySet().stream()
        .filter(number -> !Objects.equals(starts.get(number), SeekTarget.LOG_END))
        .forEach(everHad::add);
  }

  /** Whether the job has had an offset of its own for the partition. */
  boolean has(int number) {
    return everHad.contains(number);
  }

  boolean hasAnyBelow(int count) {
    return everHad.stream().anyMatch(number -> number < count);
  }

  /** By partition. One that the job starts at its end, or nobody knows where, has none. */
  Map<Integer, Long> all(TopicView topic) {
    Map<Integer, Long> all = new TreeMap<>();
    if (topic.type().subscribes()) {
      all.putAll(commits);
    } else if (topic.reliesOnCommits()) {
      topic.held().keySet().stream()
          .filter(commits::containsKey)
          .forEach(number -> all.put(number, commits.get(number)));
    }
    all.putAll(choices);
    all.replaceAll((number, offset) -> offset == SeekTarget.LOG_START ? 0 : offset);
    all.values().removeIf(offset -> offset < 0);
    return all;
  }
}
