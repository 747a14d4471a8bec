package dev.rollcall.model;

import lombok.ToString;

/** What is known of what a topic accepts and keeps. A size of 0 means that it is not known. */
@ToString
public final class TopicLimits {
  private final long limit;
  private final Cleanup cleanup;
  private final Retention retention;
  private final String source;
  private final String doubt;
  private final boolean replicated;
  private final BrokerLimits broker;

  public TopicLimits(long limit, boolean compacted) {
    this(limit, compacted, "", "", false, BrokerLimits.UNKNOWN);
  }

  public TopicLimits(
      long limit,
      boolean compacted,
      String source,
      String doubt,
      boolean replicated,
      BrokerLimits broker) {
    this(
        limit,
        compacted ? Cleanup.COMPACTED : Cleanup.UNKNOWN,
        Retention.UNKNOWN,
        source,
        doubt,
        replicated,
        broker);
  }

  public TopicLimits(
      long limit,
      Cleanup cleanup,
      Retention retention,
      String source,
      String doubt,
      boolean replicated,
      BrokerLimits broker) {
    this.limit = limit;
    this.cleanup = cleanup;
    this.retention = retention;
    this.source = source;
    this.doubt = doubt;
    this.replicated = replicated;
    this.broker = broker;
  }

  /** The topic's effective {@code max.message.bytes}. */
  public long limit() {
    return limit;
  }

  /** Whether the topic is known to be compacted. */
  public boolean compacted() {
    return cleanup == Cleanup.COMPACTED;
  }

  public Cleanup cleanup() {
    return cleanup;
  }

  /** What is in force: a topic that is only compacted keeps its records for ever. */
  public Retention retention() {
    return retention;
  }

  /** Where the limit comes from, as words that follow "according to". */
  public String source() {
    return source;
  }

  /** A clause on why the limit is unknown, or may be another. Empty if there is no doubt. */
  public String doubt() {
    return doubt;
  }

  /** Whether the topic is known to have followers, which must fetch its records too. */
  public boolean replicated() {
    return replicated;
  }

  public BrokerLimits broker() {
    return broker;
  }
}
