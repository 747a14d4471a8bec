package dev.rollcall.model;

/** What is known of the brokers' own sizes. A size of 0 means that it is not known. */
public final class BrokerLimits {
  public static final BrokerLimits UNKNOWN = new BrokerLimits(false, 0, 0, 0);

  private final boolean old;
  private final long requestSize;
  private final long replicaFetchSize;
  private final long responseSize;

  public BrokerLimits(boolean old, long requestSize, long replicaFetchSize, long responseSize) {
    this.old = old;
    this.requestSize = requestSize;
    this.replicaFetchSize = replicaFetchSize;
    this.responseSize = responseSize;
  }

  /** Whether it is known to be older than 0.10.1, and so never exceeds a fetch size. */
  public boolean isOld() {
    return old;
  }

  /** {@code socket.request.max.bytes}. */
  public long requestSize() {
    return requestSize;
  }

  /** {@code replica.fetch.max.bytes}. */
  public long replicaFetchSize() {
    return replicaFetchSize;
  }

  /** The broker's own {@code fetch.max.bytes}, which older brokers do not have. */
  public long responseSize() {
    return responseSize;
  }
}
