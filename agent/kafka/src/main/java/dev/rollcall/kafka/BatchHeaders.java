package dev.rollcall.kafka;

import java.io.IOException;

/** Reads the headers of stored batches, in all three of Kafka's formats, and skips the records. */
final class BatchHeaders {
  /** The length of a header of format 2. */
  static final int LONGEST = 61;

  /** Offset, size, four bytes that differ by format, and the format's number. */
  private static final int THROUGH_FORMAT = HeaderFetch.HEADER_BYTES + 5;

  private static final int CODEC = 0x07;
  private static final int TRANSACTIONAL = 0x10;
  private static final int MARKER = 0x20;

  /** The broker has stamped the batch itself, or compaction has put the field to another use. */
  private static final int FIRST_TIMESTAMP_VOID = 0x08 | 0x40;

  private final boolean committedOnly;

  BatchHeaders(boolean committedOnly) {
    this.committedOnly = committedOnly;
  }

  /** Consumes this many bytes. The last batch may be cut off, and counts if its header is whole. */
  void read(Response response, int bytes, OffsetWalk walk) throws IOException {
    long left = bytes;
    while (left >= THROUGH_FORMAT) {
      long offset = response.int64();
      long size = HeaderFetch.HEADER_BYTES + (long) response.int32();
      response.skip(Integer.BYTES);
      int format = response.int8();
      int header = headerLength(format);
      long present = Math.min(size, left);
      if (header == 0 || present < header) {
        left -= THROUGH_FORMAT;
        break;
      }
      if (format == 2) {
        readBatch(response, offset, size, walk);
      } else {
        readMessage(response, format, offset, size, walk);
      }
      response.skip(present - header);
      left -= present;
    }
    response.skip(left);
  }

  /** As far as it is read here, or 0 for a format that is not known. */
  private static int headerLength(int format) {
    switch (format) {
      case 0:
        return THROUGH_FORMAT + 1;
      case 1:
        return THROUGH_FORMAT + 1 + Long.BYTES;
      case 2:
        return LONGEST;
      default:
        return 0;
    }
  }

  private void readBatch(Response response, long first, long size, OffsetWalk walk)
      throws IOException {
    response.skip(Integer.BYTES); // checksum
    int attributes = response.int16();
    long last = first + response.int32();
    long oldest = response.int64();
    long newest = response.int64();
    // From inside a batch, what lies before was written no later than its newest record.
    boolean fromItsStart = walk.next() <= first && (attributes & FIRST_TIMESTAMP_VOID) == 0;
    long timestamp = fromItsStart ? oldest : newest;
    response.skip(Long.BYTES + Short.BYTES + Integer.BYTES); // producer, epoch, sequence
    int count = response.int32();
    boolean inTransaction = (attributes & TRANSACTIONAL) != 0;
    if (inTransaction && last >= walk.next() && !walk.reachedEnd()) {
      walk.transaction();
    }
    if (count == 0 || (attributes & MARKER) != 0) {
      walk.empty(first, last, size);
    } else if (count <= last - first || (inTransaction && committedOnly)) {
      walk.mixed(first, last, size, timestamp, count <= last - first);
    } else {
      walk.records(first, last, size, timestamp);
    }
  }

  private static void readMessage(
      Response response, int format, long last, long size, OffsetWalk walk) throws IOException {
    boolean compressed = (response.int8() & CODEC) != 0;
    long timestamp = format == 0 ? -1 : response.int64();
    if (compressed && last > walk.next()) {
      // It wraps records of which only the last one's offset shows.
      walk.mixed(walk.next(), last, size, timestamp, false);
    } else {
      walk.records(last, last, size, timestamp);
    }
  }
}
