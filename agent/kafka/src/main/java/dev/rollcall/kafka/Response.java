package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** Reads one response as it arrives, so that even a huge one takes no memory. */
final class Response {
  private final Socket socket;
  private final Deadline deadline;
  private final byte[] buffer = new byte[16 * 1024];
  private int position;
  private int filled;
  private long left = Integer.BYTES;

  Response(Socket socket, Deadline deadline) throws IOException {
    this.socket = socket;
    this.deadline = deadline;
    int size = int32();
    left = size;
    if (size < Integer.BYTES || int32() != 0) {
      throw malformed();
    }
  }

  int int8() throws IOException {
    skip(1);
    return buffer[position - 1];
  }

  int int16() throws IOException {
    return int8() << 8 | (int8() & 0xff);
  }

  int int32() throws IOException {
    return int16() << 16 | (int16() & 0xffff);
  }

  long int64() throws IOException {
    return (long) int32() << 32 | (int32() & 0xffffffffL);
  }

  /** A string; an absent one is empty. */
  String string() throws IOException {
    return text(int16());
  }

  /** The length of a list or a string in later versions, or -1 for an absent one. */
  int compactLength() throws IOException {
    return varint() - 1;
  }

  String compactString() throws IOException {
    return text(compactLength());
  }

  /** Later versions end each structure with optional fields. */
  void skipTags() throws IOException {
    for (int tags = varint(); tags > 0; tags--) {
      varint();
      skip(varint());
    }
  }

  private int varint() throws IOException {
    int value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      int next = int8();
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw malformed();
  }

  private String text(int length) throws IOException {
    if (length > Short.MAX_VALUE) {
      throw malformed();
    }
    byte[] text = new byte[Math.max(0, length)];
    for (int i = 0; i < text.length; i++) {
      text[i] = (byte) int8();
    }
    return new String(text, StandardCharsets.UTF_8);
  }

  /** Reads a list of partitions by topic. After each number, {@code fields} reads the rest. */
  void partitions(Fields fields) throws IOException {
    for (int topics = int32(); topics > 0; topics--) {
      String topic = string();
      for (int partitions = int32(); partitions > 0; partitions--) {
        fields.read(new Partition(topic, int32()));
      }
    }
  }

  void skip(long count) throws IOException {
    if (count < 0 || count > left) {
      throw malformed();
    }
    left -= count;
    long missing = count;
    while (missing > filled - position) {
      missing -= filled - position;
      socket.setSoTimeout(deadline.millisLeft());
      position = 0;
      filled = socket.getInputStream().read(buffer);
      if (filled < 0) {
        throw new EOFException("the broker closed the connection");
      }
    }
    position += (int) missing;
  }

  void skipRest() throws IOException {
    skip(left);
  }

  private static IOException malformed() {
    return new IOException("the answer is not that of a plaintext Kafka listener");
  }

  interface Fields {
    void read(Partition partition) throws IOException;
  }
}
