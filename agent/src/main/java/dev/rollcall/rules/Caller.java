package dev.rollcall.rules;

/** Whose code gives a consumer its partitions. */
public enum Caller {
  /** The job's own, or a library that passes the job's choice on. */
  JOB,
  /** A framework that Rollcall watches in another way, or that shares partitions out itself. */
  FRAMEWORK,
  /** A library that keeps its own books, and is not known to miss new partitions. */
  BOOKKEEPER,
  /** One that keeps its own books, and never looks for new partitions. */
  BLIND_BOOKKEEPER,
  /** Some other Apache project, of which it is not known how it takes an added partition. */
  UNKNOWN_LIBRARY
}
