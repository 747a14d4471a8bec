package dev.rollcall.core;

import dev.rollcall.model.OffsetRange;

/** Puts a stretch into words for tests outside this package. */
public final class Consumed {
  private Consumed() {}

  /** Such as {@code 10-50 over 20-40 sought}. The second offset is the first that is not in it. */
  public static String describe(ConsumedRange consumed) {
    return ends(consumed.range)
        + (consumed.jump == null ? "" : " over " + ends(consumed.jump))
        + (consumed.sought ? " sought" : "");
  }

  private static String ends(OffsetRange range) {
    return range.from() + "-" + range.until();
  }
}
