package dev.rollcall.model;

import java.util.OptionalLong;
import lombok.ToString;

/** How much of each partition a topic keeps. What is not known is empty. */
@ToString
public final class Retention {
  /** The value of a limit that is turned off. No age and no size reaches half of it. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  public static final Retention UNKNOWN = new Retention(OptionalLong.empty(), OptionalLong.empty());
  public static final Retention FOR_EVER = of(UNLIMITED, UNLIMITED);

  private final OptionalLong millis;
  private final OptionalLong bytes;

  public Retention(OptionalLong millis, OptionalLong bytes) {
    this.millis = millis;
    this.bytes = bytes;
  }

  public static Retention of(long millis, long bytes) {
    return new Retention(OptionalLong.of(millis), OptionalLong.of(bytes));
  }

  /** The age at which a record may be deleted. */
  public OptionalLong millis() {
    return millis;
  }

  /** A record may be deleted once this many bytes follow it in its partition. */
  public OptionalLong bytes() {
    return bytes;
  }
}
