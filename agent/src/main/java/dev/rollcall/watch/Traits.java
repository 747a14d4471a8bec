package dev.rollcall.watch;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.rules.Style;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What never changes about a reader. */
public final class Traits {
  private static final long QUICKEST_GLANCE_MILLIS = 250;
  private static final long SLOWEST_GLANCE_MILLIS = 2_000;

  final Style style;
  final JobClient client;
  final KafkaSettings kafka;

  /** Whether a partition without an offset starts at its end, or fails the job. */
  final boolean resetSkips;

  boolean acceptsGaps = true;
  boolean recovered;
  long glanceMillis = SLOWEST_GLANCE_MILLIS;
  @Nullable Pattern pattern;

  public Traits(Style style, JobClient client, KafkaSettings kafka) {
    this.style = style;
    this.client = client;
    this.kafka = kafka;
    String reset = kafka.text("auto.offset.reset");
    this.resetSkips = reset == null || reset.matches("(?i)latest|largest|none");
  }

  /** Adds what is known of a Spark direct stream. */
  public Traits batches(long batchMillis, boolean gapsAllowed, boolean fromCheckpoint) {
    glanceMillis =
        Math.max(QUICKEST_GLANCE_MILLIS, Math.min(SLOWEST_GLANCE_MILLIS, batchMillis / 10));
    acceptsGaps = gapsAllowed;
    recovered = fromCheckpoint;
    return this;
  }

  /** Adds the pattern that a subscriber gave in place of topics. */
  public Traits matching(@Nullable Pattern topics) {
    pattern = topics;
    return this;
  }
}
