package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A request in Kafka's encoding. */
final class Request {
  static final int FETCH = 1;
  static final int LIST_OFFSETS = 2;
  static final int METADATA = 3;
  static final int OFFSET_FETCH = 9;
  static final int FIND_COORDINATOR = 10;
  static final int API_VERSIONS = 18;
  static final int DESCRIBE_CONFIGS = 32;

  /** The replica id of a client that is no broker. */
  static final int CONSUMER = -1;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  Request(int api, int version) {
    int correlationId = 0;
    int16(api).int16(version).int32(correlationId).string("rollcall");
  }

  Request int8(int value) {
    bytes.write(value);
    return this;
  }

  Request int16(int value) {
    return int8(value >> 8).int8(value);
  }

  Request int32(int value) {
    return int16(value >> 16).int16(value);
  }

  Request int64(long value) {
    return int32((int) (value >> 32)).int32((int) value);
  }

  Request string(String value) {
    byte[] text = value.getBytes(StandardCharsets.UTF_8);
    int16(text.length);
    bytes.write(text, 0, text.length);
    return this;
  }

  /** Later versions give a length as one more than it is, seven bits to a byte. */
  Request compactLength(int length) {
    int rest = length + 1;
    for (; rest > 0x7f; rest >>>= 7) {
      int8((rest & 0x7f) | 0x80);
    }
    return int8(rest);
  }

  Request compactString(String value) {
    byte[] text = value.getBytes(StandardCharsets.UTF_8);
    compactLength(text.length);
    bytes.write(text, 0, text.length);
    return this;
  }

  /** Writes the partitions by topic. After each number, {@code fields} writes the rest. */
  Request partitions(Collection<Partition> partitions, Consumer<Partition> fields) {
    Map<String, List<Partition>> byTopic =
        partitions.stream().collect(Collectors.groupingBy(Partition::topic));
    int32(byTopic.size());
    byTopic.forEach(
        (topic, ofTopic) -> {
          string(topic).int32(ofTopic.size());
          for (Partition partition : ofTopic) {
            int32(partition.number());
            fields.accept(partition);
          }
        });
    return this;
  }

  /** The bytes to send, led by their count. */
  byte[] framed() {
    int size = bytes.size();
    return ByteBuffer.allocate(4 + size).putInt(size).put(bytes.toByteArray()).array();
  }
}
