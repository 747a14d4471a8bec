package dev.rollcall.core.reader;

import java.util.Arrays;

/** Whose code gives a consumer its partitions. */
public enum Caller {
  /** The job's own, or a library that passes the job's choice on. */
  JOB,
  /** A framework that Rollcall watches in another way, or that shares partitions out itself. */
  FRAMEWORK,
  /** A library that keeps its own list of partitions, and is not known to miss new partitions. */
  SELF_DISCOVERING,
  /** One that keeps its own list, and never looks for new partitions. */
  FIXED_LIST_LIBRARY,
  /** Some other Apache project, of which it is not known how it takes an added partition. */
  UNKNOWN_LIBRARY;

  /** As findings files spell it. */
  public String stored() {
    if (this == SELF_DISCOVERING) {
      return "BOOKKEEPER";
    }
    return this == FIXED_LIST_LIBRARY ? "BLIND_BOOKKEEPER" : name();
  }

  /** Throws an {@link IllegalArgumentException} for one of a later release. */
  public static Caller ofStored(String spelling) {
    return Arrays.stream(values())
        .filter(caller -> caller.stored().equals(spelling))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("no caller is named " + spelling));
  }
}
