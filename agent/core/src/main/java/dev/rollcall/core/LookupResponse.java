package dev.rollcall.core;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a cluster said to a {@link LookupRequest}, as far as it got. */
public final class LookupResponse {
  /** All topics, if they were listed. */
  public final Set<String> listing = new HashSet<>();

  public final Map<String, TopicLayout> layouts = new HashMap<>();

  /** By group. They are read before the bounds, so that none lies beyond its log's end. */
  public final Map<String, Map<Partition, Long>> commits = new HashMap<>();

  /** By group. Such a failure blocks only the decisions that need commits. */
  public final Map<String, String> commitFailures = new HashMap<>();

  public final Map<String, Map<Integer, Bounds>> bounds = new HashMap<>();

  /**
   * The offsets of {@link LookupRequest#toLookAt}, and what was seen there. A failure is no error.
   */
  public final Map<Partition, Long> lookedAt = new HashMap<>();

  public final Map<Partition, LogSample> firstRecords = new HashMap<>();

  /** Those of {@link LookupRequest#doubtedNames} that are topics. */
  public final Set<String> confirmedNames = new HashSet<>();

  /** Why the layouts or the bounds are missing. */
  public @Nullable String failure;
}
