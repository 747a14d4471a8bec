package dev.rollcall.model;

/** What is known of the sizes that a topic accepts. A size of 0 means that it is not known. */
public final class TopicLimits {
  private final long limit;
  private final boolean compacted;

  public TopicLimits(long limit, boolean compacted) {
    this.limit = limit;
    this.compacted = compacted;
  }

  /** The topic's effective {@code max.message.bytes}. */
  public long limit() {
    return limit;
  }

  /** Whether the topic is known to be compacted. */
  public boolean compacted() {
    return compacted;
  }
}
