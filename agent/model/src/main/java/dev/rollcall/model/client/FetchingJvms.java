package dev.rollcall.model.client;

import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** The JVMs that fetch for a stream. A number that is not known is 0. */
@Getter
@RequiredArgsConstructor
public final class FetchingJvms {
  /** Where the fetching happens. */
  public enum Kind {
    PLAIN_JVM,
    SPARK_LOCAL,
    SPARK_EXECUTORS
  }

  private final Kind kind;
  private final long heapBytes;
  private final int executors;
  private final int coresPerExecutor;

  public int executors() {
    return kind == Kind.SPARK_EXECUTORS ? executors : 1;
  }
}
