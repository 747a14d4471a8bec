package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.ReaderView;
import java.util.Set;
import lombok.AccessLevel;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** The facts about one reader that all its topics share. */
@Getter
final class ReaderContext implements ReaderView {
  private final ReaderSpec spec;

  @Getter(AccessLevel.NONE)
  private final Moment moment;

  private final long joinedAt;

  /** The step in which it showed that it reads, or 0. */
  long beganStep;

  long answeredStep;
  boolean clusterFailed;
  boolean everAssigned;
  boolean hasGoneOn;
  boolean hadGoodBatch;
  boolean lastBatchFailed;
  boolean waitsWithRanges;
  boolean namedAllRanges;
  @Nullable Set<String> topicsAtStart;

  ReaderContext(ReaderSpec spec, Moment moment) {
    this.spec = spec;
    this.moment = moment;
    this.joinedAt = moment.now;
  }

  boolean isReading() {
    return beganStep > 0;
  }

  @Override
  public Settings settings() {
    return moment.settings;
  }

  @Override
  public long now() {
    return moment.now;
  }

  @Override
  public long step() {
    return moment.step;
  }
}
