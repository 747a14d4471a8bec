package dev.rollcall.rules;

/** How a reader comes by its partitions. */
public enum Style {
  /** A 0-8 direct stream, or a 0-10 one with {@code Assign}. */
  SPARK_ASSIGN,
  SPARK_SUBSCRIBE,
  PLAIN_ASSIGN,
  PLAIN_SUBSCRIBE,
  /** A {@code createStream} receiver. Its consumer runs on an executor, out of reach. */
  RECEIVER,
  /** Structured Streaming's {@code assign}, or a consumer strategy of the job's own making. */
  FIXED;

  /** Whether a consumer group hands it every partition. */
  public boolean subscribes() {
    return this == SPARK_SUBSCRIBE || this == PLAIN_SUBSCRIBE || this == RECEIVER;
  }

  public boolean isDirectStream() {
    return this == SPARK_ASSIGN || this == SPARK_SUBSCRIBE;
  }

  /** Whether the agent can add or move its partitions. */
  public boolean isChangeable() {
    return this != RECEIVER && this != FIXED;
  }
}
