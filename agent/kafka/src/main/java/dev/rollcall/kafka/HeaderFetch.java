package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import lombok.RequiredArgsConstructor;

/** Fetches as an old client does, and reads only the offset and size that lead each record. */
final class HeaderFetch {
  /** An offset and a size. A fetch of this many bytes shows them for a record of any size. */
  static final int HEADER_BYTES = 12;

  /** In a batch of format 2, the bytes from the header to the format, and on to its span. */
  private static final int BEFORE_FORMAT = 4;

  private static final int BEFORE_SPAN = 6;
  private static final int THROUGH_SPAN = BEFORE_FORMAT + 1 + BEFORE_SPAN + Integer.BYTES;

  private final Wire wire;
  private final int version;

  HeaderFetch(Wire wire, BrokerVersions versions) {
    this.wire = wire;
    // Version 2 spares a 0.10 broker the conversion of its records.
    this.version = versions.speaks(Request.FETCH, 2) ? 2 : 0;
  }

  /** Leaves out partitions that have nothing at their offset, or that answer with an error. */
  Map<Partition, Chunk> fetch(
      Address leader, Map<Partition, Long> from, long size, Deadline deadline) throws IOException {
    int bytes = (int) Math.min(size, Integer.MAX_VALUE);
    int noWait = 0;
    Request request =
        new Request(Request.FETCH, version).int32(Request.CONSUMER).int32(noWait).int32(0);
    request.partitions(
        from.keySet(), partition -> request.int64(from.getOrDefault(partition, 0L)).int32(bytes));
    return wire.ask(leader, request, deadline, response -> read(response, from));
  }

  private Map<Partition, Chunk> read(Response response, Map<Partition, Long> from)
      throws IOException {
    Map<Partition, Chunk> chunks = new HashMap<>();
    response.skip(version == 0 ? 0 : Integer.BYTES); // throttle time
    response.partitions(
        partition -> {
          int error = response.int16();
          long end = response.int64();
          long offset = from.getOrDefault(partition, end);
          Chunk chunk = walk(response, Math.max(0, response.int32()), offset);
          if (error == 0 && offset < end) {
            chunks.put(partition, chunk);
          }
        });
    return chunks;
  }

  private static Chunk walk(Response response, int bytes, long from) throws IOException {
    long left = bytes;
    long firstSize = 0;
    long next = from + 1;
    while (left >= HEADER_BYTES) {
      long last = response.int64();
      long size = response.int32();
      left -= HEADER_BYTES;
      if (size < 0 || (size > left && firstSize > 0)) {
        break;
      }
      long present = Math.min(size, left);
      left -= present;
      if (present >= THROUGH_SPAN) {
        last += span(response);
        present -= THROUGH_SPAN;
      }
      response.skip(present);
      firstSize = firstSize > 0 ? firstSize : HEADER_BYTES + size;
      next = Math.max(next, last + 1);
    }
    response.skip(left);
    return new Chunk(firstSize, next);
  }

  /** A batch of format 2 is headed by its first offset; older ones, by their last. */
  private static int span(Response response) throws IOException {
    response.skip(BEFORE_FORMAT);
    int format = response.int8();
    response.skip(BEFORE_SPAN);
    int span = response.int32();
    return format == 2 ? span : 0;
  }

  /** What one fetch showed of one partition. */
  @RequiredArgsConstructor
  static final class Chunk {
    /** The fetch size that the first record needs, or 0 if the broker sent nothing. */
    final long firstSize;

    /** The offset after the records that were seen whole, or after the first. */
    final long next;
  }
}
