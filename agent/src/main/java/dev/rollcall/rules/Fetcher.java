package dev.rollcall.rules;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a stream fetches: its client, its sizes and the JVMs that do it. */
public final class Fetcher {
  /** Every client's default. */
  static final long STOCK_FETCH_SIZE = 1_048_576;

  /** The client that fetches. */
  public enum Kind {
    SCALA_DIRECT,
    SCALA_RECEIVER,
    KAFKA_CONSUMER
  }

  private final Kind kind;
  private final Map<String, ?> settings;
  private final boolean oldClient;
  private final boolean canRaise;
  private final int receiverThreads;
  private final @Nullable Workers workers;

  public Fetcher(
      Kind kind,
      Map<String, ?> settings,
      boolean oldClient,
      boolean canRaise,
      int receiverThreads,
      @Nullable Workers workers) {
    this.kind = kind;
    this.settings = settings;
    this.oldClient = oldClient || kind != Kind.KAFKA_CONSUMER;
    this.canRaise = canRaise;
    this.receiverThreads = receiverThreads;
    this.workers = workers;
  }

  /** The one size property that this client honours. */
  public String property() {
    return kind == Kind.KAFKA_CONSUMER ? "max.partition.fetch.bytes" : "fetch.message.max.bytes";
  }

  public long fetchSize() {
    return number(property(), STOCK_FETCH_SIZE);
  }

  /** A setting that jobs give as text or as a number. The client itself refuses anything else. */
  long number(String name, long fallback) {
    String value = String.valueOf(settings.get(name)).trim();
    return value.matches("\\+?\\d{1,18}") ? Long.parseLong(value) : fallback;
  }

  boolean sets(String name) {
    return settings.get(name) != null;
  }

  Kind kind() {
    return kind;
  }

  boolean isOld() {
    return oldClient;
  }

  public boolean canRaise() {
    return canRaise;
  }

  int receiverThreads() {
    return receiverThreads;
  }

  @Nullable Workers workers() {
    return workers;
  }
}
