package dev.rollcall.support.zookeeper;

import lombok.RequiredArgsConstructor;

/** A node as it was read. */
@RequiredArgsConstructor
public final class Node {
  public final String path;
  public final byte[] data;

  /** Milliseconds since 1970, by the servers' clock. */
  public final long writtenAt;

  public final int version;
}
