package dev.rollcall.core;

import dev.rollcall.model.OffsetRange;

/** Puts a stretch into words for tests outside this package. */
public final class Stretched {
  private Stretched() {}

  /** Such as {@code 10-50 over 20-40 sought}. The second offset is the first that is not in it. */
  public static String describe(Stretch stretch) {
    return ends(stretch.range)
        + (stretch.jump == null ? "" : " over " + ends(stretch.jump))
        + (stretch.sought ? " sought" : "");
  }

  private static String ends(OffsetRange range) {
    return range.from() + "-" + range.until();
  }
}
