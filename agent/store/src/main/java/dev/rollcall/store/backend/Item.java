package dev.rollcall.store.backend;

import lombok.RequiredArgsConstructor;

/** A key's bytes, as they were found. */
@RequiredArgsConstructor
public final class Item {
  public final String key;
  public final byte[] bytes;

  /** Milliseconds since 1970, by the store's clock. */
  public final long writtenAt;

  /** Changes with each write, where the store counts them. */
  public final int version;
}
