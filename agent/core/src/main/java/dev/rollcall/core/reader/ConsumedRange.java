package dev.rollcall.core.reader;

import dev.rollcall.model.OffsetRange;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** Offsets that a consumer went through without a seek, and that the job is done with. */
@Value
public class ConsumedRange {
  OffsetRange range;

  /** The one jump in it, if any. A reset looks just like a compacted range or a marker. */
  @Nullable OffsetRange jump;

  /** Whether it began where the job sought to, after its start. */
  boolean sought;

  public boolean hasRecords() {
    return range.size() > (jump == null ? 0 : jump.size());
  }
}
