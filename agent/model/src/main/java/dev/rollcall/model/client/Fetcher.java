package dev.rollcall.model.client;

import dev.rollcall.boot.settings.Settings;
import java.util.Map;
import java.util.regex.Pattern;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** How a stream fetches: its client, its sizes and the JVMs that do it. */
@RequiredArgsConstructor
public final class Fetcher {
  /** Every client's default. */
  public static final long STOCK_FETCH_SIZE = 1_048_576;

  public static final int HEAP_PER_RECORD_BYTE = 4;

  private static final Pattern NUMBER = Pattern.compile("\\+?\\d{1,18}");

  /** The client that fetches. */
  public enum Kind {
    SCALA_DIRECT,
    SCALA_RECEIVER,

    /** A job's own {@code SimpleConsumer}. Its size is an argument of each request. */
    SCALA_SIMPLE,
    KAFKA_CONSUMER
  }

  @Getter private final Kind kind;
  private final Map<String, ?> settings;
  private final boolean oldClient;
  @Getter private final boolean canRaise;
  @Getter private final int receiverThreads;
  @Getter private final @Nullable FetchingJvms workers;

  /** The one size property that this client honours. */
  public String property() {
    if (kind == Kind.SCALA_SIMPLE) {
      return "fetchSize";
    }
    return kind == Kind.KAFKA_CONSUMER ? "max.partition.fetch.bytes" : "fetch.message.max.bytes";
  }

  public long fetchSize() {
    return number(property(), STOCK_FETCH_SIZE);
  }

  /** A setting that jobs give as text or as a number. The client itself refuses anything else. */
  public long number(String name, long fallback) {
    String value = String.valueOf(settings.get(name)).trim();
    return NUMBER.matcher(value).matches() ? Long.parseLong(value) : fallback;
  }

  public boolean sets(String name) {
    return settings.get(name) != null;
  }

  /** Whether it fetches as clients before 0.10.1 do, and so gets no record above its size. */
  public boolean isOld() {
    return oldClient;
  }

  /** Whether the agent raises its size for one record at a time, and not beforehand. */
  public boolean isRaisedOnDemand() {
    return kind == Kind.KAFKA_CONSUMER
        && workers != null
        && workers.kind() == FetchingJvms.Kind.PLAIN_JVM;
  }

  /** Whether the agent does so under these settings. */
  public boolean fetchesAlone(Settings settings) {
    return isRaisedOnDemand() && canRaise && settings.raisesFetch();
  }

  /**
   * The most that is fetched on demand: the response, the record's copy and its decoded form must
   * fit.
   */
  public long largestFetch() {
    long heap = workers == null || workers.heapBytes() <= 0 ? Long.MAX_VALUE : workers.heapBytes();
    return Math.max(fetchSize(), Math.min(heap / HEAP_PER_RECORD_BYTE, Integer.MAX_VALUE));
  }

  /** Whether Spark's tasks fetch, with the settings that their batch began with. */
  public boolean readsInBatches() {
    return kind != Kind.SCALA_RECEIVER
        && workers != null
        && workers.kind() != FetchingJvms.Kind.PLAIN_JVM;
  }

  /** Without the settings, which may hold a login. */
  @Override
  public String toString() {
    return kind + " " + property() + "=" + fetchSize();
  }
}
