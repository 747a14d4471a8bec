package dev.rollcall.core.sizes;

import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.Optional;

/** Whether a stream's JVMs have the heap and the cores for its partitions. */
final class Capacity {
  private static final long MEGABYTE = 1L << 20;
  private static final long GIGABYTE = 1L << 30;
  private static final long STOCK_RESPONSE_SIZE = 50 * MEGABYTE;
  private static final long STOCK_QUEUED_CHUNKS = 2;

  /** Decoding copies what was fetched, so fetches may fill only half of the heap. */
  private static final long HEAP_PER_FETCHED_BYTE = 2;

  /** Far above any heap, and low enough that no sum below overflows. */
  private static final long MAX_BYTES = 1L << 60;

  private Capacity() {}

  /** {@code unbounded} says that {@code fetch.max.bytes} does not cap a response. */
  static Optional<Finding> heap(
      Fetcher fetcher, long fetchSize, long partitions, boolean unbounded) {
    FetchingJvms workers = fetcher.workers();
    if (workers == null || workers.heapBytes() <= 0 || partitions == 0) {
      return Optional.empty();
    }
    long atOnce = partitions;
    long copies = 1;
    String reason = Words.count(partitions, "partition");
    if (fetcher.kind() == Fetcher.Kind.SCALA_RECEIVER) {
      // A queued chunk keeps alive the whole response that it came in. One more is being fetched.
      long chunks = queuedChunks(fetcher);
      copies = chunks + 1;
      reason += ", each with " + Words.count(chunks, "queued chunk") + " and one in flight";
    } else if (workers.kind() != FetchingJvms.Kind.PLAIN_JVM) {
      atOnce = Math.min(partitions, Math.max(1, workers.coresPerExecutor()));
      reason = Words.count(atOnce, "task") + " at a time";
    }
    long worst = (long) Math.min((double) fetchSize * atOnce * copies, (double) MAX_BYTES);
    if (!unbounded && workers.kind() == FetchingJvms.Kind.PLAIN_JVM) {
      long response = Math.max(fetchSize, fetcher.number("fetch.max.bytes", STOCK_RESPONSE_SIZE));
      reason += response < worst ? ", as far as fetch.max.bytes allows" : "";
      worst = Math.min(worst, response);
    }
    return worst * HEAP_PER_FETCHED_BYTE > workers.heapBytes()
        ? Optional.of(heapAtRisk(fetcher, workers, fetchSize, worst, reason))
        : Optional.empty();
  }

  /**
   * Why a plain consumer must not use this size for all its partitions, as a clause. Else empty.
   */
  static String whyNotForAll(
      Fetcher fetcher, long fetchSize, long partitions, boolean unbounded, long response) {
    if (!fetcher.isRaisedOnDemand() || !unbounded || partitions < 2) {
      return "";
    }
    String all = Words.count(partitions, "partition") + " with a backlog could then ";
    if (response > 0 && fetchSize * partitions > response) {
      return all + "exceed the brokers' fetch.max.bytes, which stops this client";
    }
    return heap(fetcher, fetchSize, partitions, true).isPresent() ? all + "fill the heap" : "";
  }

  /**
   * A broker cuts a full response anywhere. An old client takes a cut first record for a large one.
   */
  static Optional<Finding> response(Fetcher fetcher, long partitions, long response) {
    long size = fetcher.fetchSize();
    if (!fetcher.isRaisedOnDemand()
        || response == 0
        || partitions < 2
        || size <= Fetcher.STOCK_FETCH_SIZE
        || size * partitions <= response) {
      return Optional.empty();
    }
    String message =
        String.format(
            "%s with %s=%s can exceed the brokers' fetch.max.bytes of %s. With a backlog on one broker, a client older than 0.10.1 may then stop with no large record in the log.",
            Words.count(partitions, "partition"), fetcher.property(), size, Words.number(response));
    return Optional.of(
        Finding.of(Code.SIZE_CHAIN_BROKEN, null, message)
            .subject("response")
            .fix(
                "Run with -Drollcall.fetch=raise, which gets the job past that, and lower "
                    + fetcher.property()
                    + ".")
            .number("size", response)
            .build());
  }

  /** A receiver's tasks follow its blocks, not Kafka's partitions, so this does not judge one. */
  static Optional<Finding> parallelism(Fetcher fetcher, long partitions) {
    FetchingJvms workers = fetcher.workers();
    if (workers == null
        || workers.kind() == FetchingJvms.Kind.PLAIN_JVM
        || fetcher.kind() == Fetcher.Kind.SCALA_RECEIVER
        || partitions == 0) {
      return Optional.empty();
    }
    long cores = (long) workers.executors() * workers.coresPerExecutor();
    String reads = "The stream reads " + Words.count(partitions, "partition") + " with ";
    Finding.Builder finding;
    if (cores > 0 && partitions > cores) {
      long executors = (partitions + workers.coresPerExecutor() - 1) / workers.coresPerExecutor();
      String option =
          workers.kind() == FetchingJvms.Kind.SPARK_LOCAL
              ? "--master local[" + partitions + "]"
              : String.format(
                  "spark.executor.instances=%s (spark.cores.max=%s on a standalone cluster)",
                  executors, executors * workers.coresPerExecutor());
      String seen = reads + Words.count(cores, "core") + ", so they take turns in each batch.";
      finding =
          Finding.of(Code.PARALLELISM, null, seen)
              .fix("If batches fall behind, " + option + " reads them all at once.");
    } else if (partitions < workers.executors()) {
      String executors = Words.count(workers.executors(), "executor");
      String seen = reads + executors + ", so some executors read nothing.";
      String fix =
          "Use fewer executors, add partitions, or repartition the stream before heavy work.";
      finding = Finding.of(Code.PARALLELISM, null, seen).fix(fix);
    } else {
      return Optional.empty();
    }
    finding.number("partitions", partitions).number("executors", workers.executors());
    return Optional.of((cores > 0 ? finding.number("cores", cores) : finding).build());
  }

  private static Finding heapAtRisk(
      Fetcher fetcher, FetchingJvms workers, long fetchSize, long worst, String reason) {
    long gigabytes = (worst * HEAP_PER_FETCHED_BYTE + GIGABYTE - 1) / GIGABYTE;
    // The heap that a JVM reports is somewhat below its -Xmx.
    gigabytes +=
        gigabytes * GIGABYTE / 8 * 7 < worst * HEAP_PER_FETCHED_BYTE ? (gigabytes + 6) / 7 : 0;
    String message =
        String.format(
            "With a backlog, fetches can hold %s (%s for %s), and decoding needs as much again."
                + " The heap that fetches has %s.",
            megabytes(worst),
            Words.count(fetchSize, "byte"),
            reason,
            megabytes(workers.heapBytes()));
    boolean queues = fetcher.kind() == Fetcher.Kind.SCALA_RECEIVER && queuedChunks(fetcher) > 1;
    String orFewer = queues ? "; queued.max.message.chunks=1 lowers the need." : ".";
    return Finding.of(Code.HEAP_AT_RISK, null, message)
        .fix("Run with " + heapOption(workers.kind()) + gigabytes + "g" + orFewer)
        .number("fetchSize", fetchSize)
        .number("worstCaseBytes", worst)
        .number("heapBytes", workers.heapBytes())
        .number("heapNeededBytes", gigabytes * GIGABYTE)
        .gist(fetchSize + "/" + worst)
        .build();
  }

  private static long queuedChunks(Fetcher fetcher) {
    long chunks = fetcher.number("queued.max.message.chunks", STOCK_QUEUED_CHUNKS);
    return Math.min(chunks, Integer.MAX_VALUE);
  }

  private static String heapOption(FetchingJvms.Kind kind) {
    if (kind == FetchingJvms.Kind.PLAIN_JVM) {
      return "-Xmx";
    }
    return kind == FetchingJvms.Kind.SPARK_LOCAL ? "--driver-memory " : "--executor-memory ";
  }

  private static String megabytes(long bytes) {
    return Words.number((bytes + MEGABYTE - 1) / MEGABYTE) + " MB";
  }
}
