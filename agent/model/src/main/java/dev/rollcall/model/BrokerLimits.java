package dev.rollcall.model;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.ToString;

/** What is known of the brokers' own sizes. A size of 0 means that it is not known. */
@Getter
@RequiredArgsConstructor
@ToString
public final class BrokerLimits {
  public static final BrokerLimits UNKNOWN = new BrokerLimits(false, 0, 0, 0);

  /** Whether it is known to be older than 0.10.1, and so never exceeds a fetch size. */
  private final boolean isOld;

  /** {@code socket.request.max.bytes}. */
  private final long requestSize;

  /** {@code replica.fetch.max.bytes}. */
  private final long replicaFetchSize;

  /** The broker's own {@code fetch.max.bytes}, which older brokers do not have. */
  private final long responseSize;
}
