package dev.rollcall.core.reader;

/** Stand-ins for the offset at which a job starts a partition. */
public final class SeekTarget {
  /** The job chose an offset that is not known. */
  public static final long UNKNOWN = -1;

  public static final long LOG_START = -2;
  public static final long LOG_END = -3;

  private SeekTarget() {}
}
