package dev.rollcall.rules;

/** The JVMs that fetch for a stream. A number that is not known is 0. */
public final class Workers {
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

  public Workers(Kind kind, long heapBytes, int executors, int coresPerExecutor) {
    this.kind = kind;
    this.heapBytes = heapBytes;
    this.executors = kind == Kind.SPARK_EXECUTORS ? executors : 1;
    this.coresPerExecutor = coresPerExecutor;
  }

  Kind kind() {
    return kind;
  }

  long heapBytes() {
    return heapBytes;
  }

  int executors() {
    return executors;
  }

  int coresPerExecutor() {
    return coresPerExecutor;
  }
}
