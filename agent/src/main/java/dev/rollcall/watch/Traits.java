package dev.rollcall.watch;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.rules.Style;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What never changes about a reader. */
public final class Traits {
  private static final long QUICKEST_GLANCE_MILLIS = 250;
  private static final long SLOWEST_GLANCE_MILLIS = 2_000;

  final Style style;
  final JobClient client;
  final @Nullable String group;

  /** Whether a partition without an offset starts at its end, or fails the job. */
  final boolean resetSkips;

  boolean acceptsGaps = true;
  boolean recovered;
  long glanceMillis = SLOWEST_GLANCE_MILLIS;
  @Nullable Pattern pattern;

  /** Takes the Kafka settings that the job gave. */
  public Traits(Style style, JobClient client, Map<String, ?> kafkaSettings) {
    this.style = style;
    this.client = client;
    this.group = text(kafkaSettings, "group.id");
    String reset = text(kafkaSettings, "auto.offset.reset");
    this.resetSkips = reset == null || reset.matches("(?i)latest|largest|none");
  }

  /** A setting as text, or null if it is absent or empty. */
  public static @Nullable String text(Map<String, ?> settings, String name) {
    Object value = settings.get(name);
    return value == null || value.toString().trim().isEmpty() ? null : value.toString().trim();
  }

  /** A copy of a job's Kafka settings. */
  public static Map<String, Object> copyOf(Map<?, ?> settings) {
    Map<String, Object> copy = new HashMap<>();
    settings.forEach(
        (name, value) -> {
          if (value != null) {
            copy.put(String.valueOf(name), value);
          }
        });
    return copy;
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
