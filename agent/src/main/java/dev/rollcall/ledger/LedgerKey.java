package dev.rollcall.ledger;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names one entry. Each part may be any text. */
public final class LedgerKey {
  private final String cluster;
  private final String job;
  private final String topic;

  public LedgerKey(String cluster, String job, String topic) {
    this.cluster = cluster;
    this.job = job;
    this.topic = topic;
  }

  public String cluster() {
    return cluster;
  }

  public String job() {
    return job;
  }

  public String topic() {
    return topic;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof LedgerKey)) {
      return false;
    }
    LedgerKey key = (LedgerKey) other;
    return cluster.equals(key.cluster) && job.equals(key.job) && topic.equals(key.topic);
  }

  @Override
  public int hashCode() {
    return Objects.hash(cluster, job, topic);
  }
}
