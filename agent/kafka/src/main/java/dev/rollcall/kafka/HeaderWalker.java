package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Walks logs on a plaintext listener by the headers of their batches, and keeps no record. */
final class HeaderWalker implements LogProbe.Walker {
  /** The first version that shows markers. It came with 0.11, and is the oldest that 4.0 has. */
  private static final int WITH_TRANSACTIONS = 4;

  /** A topic that is stored as zstd refuses any older version. It came with 2.1. */
  private static final int WITH_ZSTD = 10;

  private static final int READ_UNCOMMITTED = 0;
  private static final int NO_SESSION = 0;
  private static final int NONE = -1;

  private final Wire wire;
  private final int version;
  private final Map<Address, List<Partition>> byLeader;
  private final BatchHeaders headers;
  private final Deadline deadline;
  private long bytesLeft;

  /** The deadline is for an answer that is under way. Running into it is a failure. */
  HeaderWalker(
      Wire wire,
      BrokerVersions versions,
      Map<Address, List<Partition>> byLeader,
      boolean committedOnly,
      Deadline deadline) {
    this.wire = wire;
    this.byLeader = byLeader;
    this.headers = new BatchHeaders(committedOnly);
    this.deadline = deadline;
    version =
        IntStream.of(WITH_ZSTD, WITH_TRANSACTIONS, 2)
            .filter(each -> versions.speaks(Request.FETCH, each))
            .findFirst()
            .orElse(0);
  }

  /** A fetch ends with a segment, and only its first batch may be oversized, so it takes rounds. */
  @Override
  public void walk(Map<Partition, OffsetWalk> walks, int bytesEach, Deadline stop)
      throws IOException {
    bytesLeft = LogProbe.MAX_BYTES_IN_A_PASS;
    boolean moved = true;
    while (moved) {
      moved = false;
      for (Map.Entry<Address, List<Partition>> led : byLeader.entrySet()) {
        List<Partition> open = new ArrayList<>(led.getValue());
        open.removeIf(each -> !walks.containsKey(each) || walkOf(each, walks).isDone());
        if (!open.isEmpty() && bytesLeft > 0 && !stop.hasPassed()) {
          long before = sumOfOffsets(open, walks);
          wire.ask(led.getKey(), request(open, walks), deadline, answer -> read(answer, walks));
          moved |= sumOfOffsets(open, walks) != before;
        }
      }
    }
  }

  private Request request(List<Partition> open, Map<Partition, OffsetWalk> walks) {
    int noWait = 0;
    Request request =
        new Request(Request.FETCH, version).int32(Request.CONSUMER).int32(noWait).int32(0);
    if (version >= WITH_TRANSACTIONS) {
      request.int32((int) bytesLeft).int8(READ_UNCOMMITTED);
    }
    if (version == WITH_ZSTD) {
      request.int32(NO_SESSION).int32(NONE); // and its epoch
    }
    request.partitions(
        open,
        partition -> {
          OffsetWalk walk = walkOf(partition, walks);
          if (version == WITH_ZSTD) {
            request.int32(NONE).int64(walk.next()).int64(NONE); // leader's epoch, follower's start
          } else {
            request.int64(walk.next());
          }
          request.int32((int) Math.max(walk.bytesLeft(), BatchHeaders.LONGEST));
        });
    return version == WITH_ZSTD ? request.int32(0) : request; // topics to forget
  }

  /** A partition that answers with an error brings no batch, so its walk stays unfinished. */
  private boolean read(Response response, Map<Partition, OffsetWalk> walks) throws IOException {
    response.skip(version == 0 ? 0 : Integer.BYTES); // throttle time
    response.skip(version == WITH_ZSTD ? Short.BYTES + Integer.BYTES : 0); // error, session
    response.partitions(
        partition -> {
          response.skip(Short.BYTES + Long.BYTES); // error, high watermark
          if (version >= WITH_TRANSACTIONS) {
            response.skip(Long.BYTES); // last stable offset
            response.skip(version == WITH_ZSTD ? Long.BYTES : 0); // log's start
            response.skip(Math.max(0, response.int32()) * 2L * Long.BYTES); // aborted transactions
          }
          int bytes = Math.max(0, response.int32());
          bytesLeft -= bytes;
          headers.read(response, bytes, walkOf(partition, walks));
        });
    return true;
  }

  private static long sumOfOffsets(List<Partition> partitions, Map<Partition, OffsetWalk> walks) {
    return partitions.stream().mapToLong(partition -> walkOf(partition, walks).next()).sum();
  }

  private static OffsetWalk walkOf(Partition partition, Map<Partition, OffsetWalk> walks) {
    return Objects.requireNonNull(
        walks.get(partition), "the broker answered for another partition");
  }
}
