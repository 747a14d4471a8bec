package dev.rollcall.model.snapshot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import lombok.EqualsAndHashCode;
import org.jspecify.annotations.Nullable;

/**
 * What became of a topic's offsets, and what the agent did for it. Ranges are rows of a partition,
 * the first offset, and the first that is not in the range.
 */
@EqualsAndHashCode
public final class HistorySnapshot {
  /** When the stream was made, in milliseconds since 1970. A JVM may use its name again. */
  public long since;

  /** Counts from 0 the streams of one JVM that each read the topic for themselves. */
  public int slot;

  /** Whether the stream took its partitions from a checkpoint, which hides the job's own list. */
  public boolean recovered;

  public @Nullable String topicId;

  /** When the stream found that the topic was re-created. */
  public @Nullable Long recreatedAt;

  /** By this stream itself. */
  public List<List<Long>> processed = new ArrayList<>();

  /** By earlier runs, as the ledger told. The three kinds below include theirs. */
  public List<List<Long>> processedEarlier = new ArrayList<>();

  public List<List<Long>> expired = new ArrayList<>();
  public List<List<Long>> skipped = new ArrayList<>();
  public List<List<Long>> repeated = new ArrayList<>();

  /** In a batch that failed, and that the job has not gone past. */
  public List<List<Long>> failed = new ArrayList<>();

  /** In a batch that failed in an earlier run, but a run that was not seen may have read them. */
  public List<List<Long>> doubted = new ArrayList<>();

  /** Rows of a partition and the offset that the job has come to, where no range shows that. */
  public List<List<Long>> passed = new ArrayList<>();

  /** Every way in which the stream depends on the agent for this topic, or may. */
  public List<AgentNeed> needs = new ArrayList<>();

  /** Throws a runtime exception if a file has given it anything that an agent does not write. */
  void requireWellFormed() {
    Arrays.asList(processed, processedEarlier, expired, skipped, repeated, failed, doubted)
        .forEach(rows -> requireRows(rows, 3));
    requireRows(passed, 2);
    for (AgentNeed need : needs) {
      Objects.requireNonNull(need.cause);
      Objects.requireNonNull(need.detail);
      need.partitions.forEach(Objects::requireNonNull);
    }
  }

  private static void requireRows(List<List<Long>> rows, int width) {
    for (List<Long> row : rows) {
      if (row.size() != width || Collections.min(row) < 0 || row.get(0) > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("not a row of an account: " + row);
      }
    }
  }
}
