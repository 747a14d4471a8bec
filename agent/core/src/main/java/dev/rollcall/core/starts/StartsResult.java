package dev.rollcall.core.starts;

import dev.rollcall.core.step.Decision;
import dev.rollcall.model.OffsetRange;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A decision on starts, and what the history and the partitions must take in with it. */
public final class StartsResult {
  public final Decision decision = new Decision();

  /** Where the job starts partitions by itself, unless the client finds that outside the log. */
  public final Map<Integer, Long> ownStarts = new TreeMap<>();

  /** New partitions that are read from their log's start. What lay before that was never read. */
  public final Set<Integer> expectedAtZero = new TreeSet<>();

  /** Those whose start waits for a search by time. */
  public final Set<Integer> searching = new TreeSet<>();

  /** What is waiting in the new partitions that the job is left to enter at their end. */
  public final Map<Integer, OffsetRange> enteredAtEnd = new TreeMap<>();
}
