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

  /** The id that the ledger had, if the topic was re-created since. */
  public @Nullable String formerTopicId;

  /** In a joined account: whether an earlier topic of this name had lost offsets, or may have. */
  public boolean formerTopicHadLoss;

  public boolean formerTopicHadDoubt;

  /** Whether the job was seen to store or commit offsets. */
  public boolean keepsOffsets;

  /** When the stream found that the topic was re-created. */
  public @Nullable Long recreatedAt;

  /** By this stream itself. */
  public List<List<Long>> processed = new ArrayList<>();

  /** By earlier runs, as the ledger told. The three kinds below include theirs. */
  public List<List<Long>> processedEarlier = new ArrayList<>();

  public List<List<Long>> expired = new ArrayList<>();
  public List<List<Long>> skipped = new ArrayList<>();
  public List<List<Long>> repeated = new ArrayList<>();

  /** Processed on a detour. They may lie before the first recorded start. */
  public List<List<Long>> replayed = new ArrayList<>();

  /** Passed on purpose, by the operator's word. */
  public List<List<Long>> accepted = new ArrayList<>();

  /** In a batch that failed or a log that was cut, and that the job has not gone past. */
  public List<List<Long>> failed = new ArrayList<>();

  /** Passed unseen, and nothing tells whether they were processed. */
  public List<List<Long>> doubted = new ArrayList<>();

  /** Passed unseen, but by the job's own choice, or in a poll's result that it had in hand. */
  public List<List<Long>> explained = new ArrayList<>();

  /** Rows of a partition and the lowest offset that the stream has started it at. */
  public List<List<Long>> started = new ArrayList<>();

  /** Such rows for the starts at a log's end that the job has asked for. */
  public List<List<Long>> chosenStarts = new ArrayList<>();

  /** Such rows for the starts without an offset. They are a loss if the job keeps offsets. */
  public List<List<Long>> resetStarts = new ArrayList<>();

  /** Rows of a partition, where the stream stands in it, and where what is in flight ends. */
  public List<List<Long>> holding = new ArrayList<>();

  /** Such rows for the partitions that it has let go of. */
  public List<List<Long>> left = new ArrayList<>();

  /** Such rows for the run before, as the ledger had it. That run's own word may be newer. */
  public List<List<Long>> inLedger = new ArrayList<>();

  /** Rows of a partition, the offset that its log was cut back to, and when that was found. */
  public List<List<Long>> cuts = new ArrayList<>();

  /** Rows of a partition and the offset that the job has come to, where no range shows that. */
  public List<List<Long>> passed = new ArrayList<>();

  /** Every way in which the stream depends on the agent for this topic, or may. */
  public List<AgentNeed> needs = new ArrayList<>();

  /** Throws a runtime exception if a file has given it anything that an agent does not write. */
  void requireWellFormed() {
    Arrays.asList(
            processed,
            processedEarlier,
            expired,
            skipped,
            repeated,
            replayed,
            accepted,
            failed,
            doubted,
            explained,
            holding,
            left,
            inLedger,
            cuts)
        .forEach(rows -> requireRows(rows, 3));
    Arrays.asList(passed, started, chosenStarts, resetStarts).forEach(rows -> requireRows(rows, 2));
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
