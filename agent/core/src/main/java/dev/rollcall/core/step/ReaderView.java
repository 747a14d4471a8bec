package dev.rollcall.core.step;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderSpec;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One reader at this moment, as steps may read it. */
public interface ReaderView {
  ReaderSpec spec();

  Settings settings();

  long now();

  /** Counts the core's steps, and so orders events and answers. */
  long step();

  long joinedAt();

  /** The step in which the latest answer was asked for. */
  long answeredStep();

  /** Whether that answer was a failure. */
  boolean clusterFailed();

  boolean everAssigned();

  boolean hadGoodBatch();

  boolean lastBatchFailed();

  /** The topics that existed when it started, once that is known. Any other is new as a whole. */
  @Nullable Set<String> topicsAtStart();

  /** Whether the job has named ranges to read, and waits until they are judged. */
  boolean waitsWithRanges();

  /** Whether it will name no further ranges. */
  boolean namedAllRanges();
}
