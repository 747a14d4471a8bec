package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.LogSample.Gaps;
import dev.rollcall.model.Partition;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.ControlRecordType;
import org.apache.kafka.common.record.EndTransactionMarker;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MemoryRecordsBuilder;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

/** The probe against logs that Kafka's own classes have encoded. */
class LogProbeTest {
  private static final Partition PARTITION = new Partition("orders", 0);

  enum Slot {
    RECORD,
    LAST_OF_BATCH,
    REMOVED,
    MARKER
  }

  @Property(seed = "1", tries = 1000)
  void whatItSaysIsTrueOfTheLog(
      @ForAll @Size(max = 8) List<Slot> slots,
      @ForAll @IntRange(max = 2) int format,
      @ForAll boolean compressed,
      @ForAll @IntRange(max = 8) int asked,
      @ForAll @IntRange(max = 900) int cutAt)
      throws IOException {
    List<Slot> log = new ArrayList<>(slots);
    log.replaceAll(slot -> slot == Slot.MARKER && format < 2 ? Slot.REMOVED : slot);
    int from = Math.min(asked, log.size());
    ByteBuffer stored = encode(log, (byte) format, compressed);
    boolean whole = cutAt >= stored.limit();
    stored.limit(Math.min(cutAt, stored.limit()));

    LogSample sample =
        LogProbe.run(
                (walks, bytes, stop) -> feed(stored, walks.get(PARTITION)),
                Map.of(PARTITION, (long) from),
                Map.of(PARTITION, new Bounds(0, log.size())),
                new Deadline(60_000))
            .get(PARTITION);

    int[] records = IntStream.range(from, log.size()).filter(at -> holds(log.get(at))).toArray();
    boolean hasGaps = records.length < log.size() - from;
    assertThat(sample.gaps()).isNotEqualTo(hasGaps ? Gaps.NONE : Gaps.FOUND);
    sample
        .firstRecord()
        .ifPresent(
            first -> assertThat(first).isEqualTo(records.length > 0 ? records[0] : log.size()));
    if (whole && !log.isEmpty() && log.get(log.size() - 1) == Slot.MARKER) {
      assertThat(sample.transactional()).isTrue();
    }
    if (whole && !log.contains(Slot.REMOVED) && (format == 2 || !compressed)) {
      assertThat(sample.gaps()).isEqualTo(hasGaps ? Gaps.FOUND : Gaps.NONE);
      assertThat(sample.firstRecord()).isPresent();
    }
  }

  @Property(seed = "2", tries = 500)
  void anyBytesAreConsumedExactly(
      @ForAll @Size(max = 200) List<@IntRange(min = -1, max = 3) Integer> noise)
      throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(noise.size());
    noise.forEach(each -> bytes.put(each.byteValue()));
    feed(bytes.flip(), new OffsetWalk(0, 100, 1000));
  }

  @Test
  void oneCallIsBoundedAndWhatItDidNotSeeIsUnknown() throws IOException {
    Map<Partition, Long> from = new HashMap<>();
    Map<Partition, Bounds> bounds = new HashMap<>();
    for (int number = 0; number < 5000; number++) {
      from.put(new Partition("orders", number), 0L);
      bounds.put(new Partition("orders", number), new Bounds(0, 10));
    }
    LogProbe.Walker silent =
        (walks, bytesEach, stop) ->
            assertThat((long) walks.size() * bytesEach).isLessThan(LogProbe.MAX_BYTES_IN_A_PASS);

    assertThat(LogProbe.run(silent, from, bounds, new Deadline(60_000)).values())
        .hasSize(LogProbe.MAX_PARTITIONS)
        .allSatisfy(
            sample -> assertThat(sample).usingRecursiveComparison().isEqualTo(LogSample.UNKNOWN));
  }

  private static boolean holds(Slot slot) {
    return slot == Slot.RECORD || slot == Slot.LAST_OF_BATCH;
  }

  private static ByteBuffer encode(List<Slot> log, byte format, boolean compressed) {
    ByteBuffer stored = ByteBuffer.allocate(4096);
    MemoryRecordsBuilder batch = null;
    for (int offset = 0; offset < log.size(); offset++) {
      Slot slot = log.get(offset);
      if (slot == Slot.MARKER) {
        EndTransactionMarker commit = new EndTransactionMarker(ControlRecordType.COMMIT, 0);
        stored.put(
            MemoryRecords.withEndTransactionMarker(offset, 1, 0, 1, (short) 0, commit).buffer());
        continue;
      }
      if (batch == null) {
        Compression codec = compressed ? Compression.gzip().build() : Compression.NONE;
        batch =
            MemoryRecords.builder(
                ByteBuffer.allocate(1024), format, codec, TimestampType.CREATE_TIME, offset);
      }
      if (holds(slot)) {
        batch.appendWithOffset(offset, 1, new byte[1], new byte[1]);
      }
      boolean isLast = offset + 1 == log.size() || log.get(offset + 1) == Slot.MARKER;
      if (slot == Slot.LAST_OF_BATCH || isLast) {
        stored.put(batch.build().buffer());
        batch = null;
      }
    }
    return stored.flip();
  }

  /** Reads the bytes as part of an answer, and checks that what follows them is left in place. */
  private static void feed(ByteBuffer stored, OffsetWalk walk) throws IOException {
    int size = stored.remaining();
    byte[] answer =
        ByteBuffer.allocate(size + 12)
            .putInt(size + 8)
            .putInt(0)
            .put(stored.duplicate())
            .putInt(42)
            .array();
    InputStream input = new ByteArrayInputStream(answer);
    try (Socket unconnected =
        new Socket() {
          @Override
          public InputStream getInputStream() {
            return input;
          }
        }) {
      Response response = new Response(unconnected, new Deadline(60_000));
      new BatchHeaders(false).read(response, size, walk);
      assertThat(response.int32()).isEqualTo(42);
    }
  }
}
