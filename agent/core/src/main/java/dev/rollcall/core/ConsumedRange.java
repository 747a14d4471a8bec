package dev.rollcall.core;

import dev.rollcall.model.OffsetRange;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Offsets that a consumer went through without a seek, and that the job is done with. */
@RequiredArgsConstructor
public final class ConsumedRange {
  final OffsetRange range;

  /** The one jump in it, if any. A reset looks just like a compacted stretch or a marker. */
  final @Nullable OffsetRange jump;

  /** Whether it began where the job sought to, after its start. */
  final boolean sought;

  boolean hasRecords() {
    return range.size() > (jump == null ? 0 : jump.size());
  }
}
