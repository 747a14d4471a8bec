package dev.rollcall.model.snapshot;

import lombok.EqualsAndHashCode;
import org.jspecify.annotations.Nullable;

/** What {@code plan} needs to know of a reader's topic. A size that is not known is 0. */
@EqualsAndHashCode
public final class TopicFacts {
  /** Whether {@code rollcall.topics} names it. */
  public boolean named;

  /** Whether the job has chosen the start of each of its own partitions. */
  public boolean choosesStarts;

  public int failedStarts;

  /** How the job has turned an added partition down, or the evidence against adding one. */
  public @Nullable String refusal;

  public boolean transactional;

  /** Null until the topic's settings have been asked for, and with it all that follows. */
  public @Nullable String cleanup;

  public @Nullable Long retentionMillis;
  public @Nullable Long retentionBytes;
  public long limit;

  /** Whether the cluster tells the limit, so that the agent would learn of a new one. */
  public boolean limitFromCluster;

  public boolean replicated;
  public boolean oldBrokers;
  public long requestSize;
  public long replicaFetchSize;
  public long responseSize;
}
