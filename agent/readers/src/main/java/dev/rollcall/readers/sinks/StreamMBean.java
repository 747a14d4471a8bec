package dev.rollcall.readers.sinks;

/** One stream's gauges in JMX. The names are public, and -1 means that a value is not known. */
public interface StreamMBean {
  long getPartitionsKnown();

  long getPartitionsRead();

  long getPartitionsAdded();

  long getPartitionsUnread();

  long getBacklog();

  long getExpired();

  long getSkipped();

  long getRepeated();

  long getReplayRemaining();

  long getReplayed();

  long getLagRecords();

  long getLagSeconds();

  long getSecondsToExpiry();

  long getCatchUpSeconds();

  long getLostFromEpochSeconds();

  long getLostUntilEpochSeconds();

  long getFetchSize();

  long getFetchLimit();

  /** Counts from the stream's first check if none was good, so that an alert on it fires. */
  long getLastGoodCheckAgeSeconds();

  long getErrorFindings();

  long getWarnFindings();
}
