package dev.rollcall.core;

import dev.rollcall.findings.Finding;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Retention;
import dev.rollcall.rules.AccountFindings;
import dev.rollcall.rules.Supply;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How long a job that finds new partitions by itself is left to do so. */
final class Waiting {
  private static final long LONGEST_MILLIS = 24 * 60 * 60 * 1_000;

  /** Old brokers do not tell their retention, and their setting for it counts in hours. */
  private static final long ASSUMED_RETENTION_MILLIS = 60 * 60 * 1_000;

  /** A backlog's records may grow, so its size is measured anew whenever their number doubles. */
  private static final int RENEW_AT_TIMES = 2;

  private final TopicState topic;
  private long since = Decision.NEVER;

  Waiting(TopicState topic) {
    this.topic = topic;
  }

  void end() {
    since = Decision.NEVER;
  }

  /** The finding for partitions that can wait, or null once that would put records at risk. */
  @Nullable Finding decide(
      Decision decision,
      TopicSnapshot known,
      Supply supply,
      Set<Integer> unread,
      Retention retention) {
    since = Math.min(since, known.askedAt);
    boolean bySize = retention.bytes().orElse(Retention.UNLIMITED) < Retention.UNLIMITED;
    topic.samples.have(known, unread, any -> null, bySize ? RENEW_AT_TIMES : Long.MAX_VALUE);
    long oldest = since;
    for (PartitionState state : known.unread(unread)) {
      int number = state.partition().number();
      oldest = Math.min(oldest, topic.samples.of(number).firstTimestamp().orElse(oldest));
      double bytes = topic.samples.bytesIn(number, state.bounds());
      if (state.expired() > 0 || (bySize && bytes >= retention.bytes().getAsLong() / 2.0)) {
        return null;
      }
    }
    long byAge =
        oldest
            + Math.min(retention.millis().orElse(ASSUMED_RETENTION_MILLIS) / 2, Long.MAX_VALUE / 4);
    long until = Math.min(since + LONGEST_MILLIS, byAge);
    if (decision.now >= until) {
      return null;
    }
    decision.wakeAt(until);
    return AccountFindings.waiting(
        supply, unread, until - decision.now, bySize, topic.states(known));
  }
}
