package dev.rollcall.kafka;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.LogSample.Gaps;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how to look at logs. Headers cost no memory and need no codec, so a consumer is used only
 * for a secured listener, and for what the headers leave open.
 */
@RequiredArgsConstructor
final class LogSampler {
  /** A consumer loads a batch whole, in a JVM that may never have had to hold one. */
  private static final int HEAP_PER_BATCH = 16;

  private final @Nullable KafkaClasses jobClasses;
  private final ClientSettings connection;
  private final Client client;
  private final Wire wire;
  private final BrokerVersions versions;
  private final LimitSources limits;

  Map<Partition, LogSample> sample(
      Map<Partition, Long> from,
      Map<Partition, Bounds> bounds,
      Map<Address, List<Partition>> byLeader,
      boolean committedOnly,
      Deadline deadline)
      throws IOException {
    if (connection.isSecured()) {
      boolean reachable = jobClasses != null && jobClasses.knowsApiVersions();
      return reachable ? consume(from, bounds, committedOnly, deadline) : new HashMap<>();
    }
    versions.learn(client, deadline);
    HeaderWalker headers = new HeaderWalker(wire, versions, byLeader, committedOnly, deadline);
    Map<Partition, LogSample> samples = LogProbe.run(headers, from, bounds, deadline.share(2));
    Map<Partition, Long> unclear = new HashMap<>(from);
    unclear.keySet().removeIf(each -> !samples.containsKey(each) || isClear(samples.get(each)));
    if (!unclear.isEmpty() && !versions.predatesJavaClients() && !connection.brokers().isEmpty()) {
      // If it fails, say for want of a codec, what the headers showed still holds.
      Quietly.run(
          () ->
              consume(unclear, bounds, committedOnly, deadline)
                  .forEach((each, closer) -> samples.merge(each, closer, LogSampler::combine)));
    }
    return samples;
  }

  Map<Partition, LogSample> firstRecords(
      Map<Partition, Long> from,
      Map<Partition, Bounds> bounds,
      Map<Address, List<Partition>> byLeader,
      Deadline deadline)
      throws IOException {
    if (!connection.isSecured()) {
      versions.learn(client, deadline);
      HeaderWalker headers = new HeaderWalker(wire, versions, byLeader, false, deadline);
      return LogProbe.firstRecords(headers, from, bounds, deadline.share(2));
    }
    Map<Partition, Long> safe = affordable(from);
    safe.keySet().removeIf(partition -> !limits.wasRead(partition.topic()));
    return jobClasses != null && jobClasses.knowsApiVersions()
        ? LogProbe.firstRecords(consumer(false), safe, bounds, deadline)
        : new HashMap<>();
  }

  /** A header has only its batch's times, so a record's own takes a consumer. */
  Timestamps timestamps(Map<Partition, Bounds> bounds, Deadline deadline) throws IOException {
    if (!connection.isSecured()) {
      versions.learn(client, deadline);
    }
    boolean reachable =
        connection.isSecured()
            ? jobClasses != null && jobClasses.knowsApiVersions()
            : !versions.predatesJavaClients() && !connection.brokers().isEmpty();
    if (!reachable) {
      throw new LookupException("no client can read the records' timestamps");
    }
    return new Timestamps(consumer(false), bounds, this::affordable, deadline);
  }

  private Map<Partition, LogSample> consume(
      Map<Partition, Long> from,
      Map<Partition, Bounds> bounds,
      boolean committedOnly,
      Deadline deadline)
      throws IOException {
    return LogProbe.run(consumer(committedOnly), affordable(from), bounds, deadline);
  }

  private Map<Partition, Long> affordable(Map<Partition, Long> from) {
    long largest = Runtime.getRuntime().maxMemory() / HEAP_PER_BATCH;
    Map<Partition, Long> safe = new HashMap<>(from);
    safe.keySet().removeIf(partition -> limits.lastLimit(partition.topic()) > largest);
    return safe;
  }

  private ConsumerWalker consumer(boolean committedOnly) throws IOException {
    KafkaClasses classes =
        jobClasses != null && jobClasses.hasAdmin() ? jobClasses : KafkaClasses.bundled();
    return new ConsumerWalker(classes, connection, committedOnly);
  }

  private static boolean isClear(LogSample sample) {
    return sample.gaps() != Gaps.UNKNOWN && sample.firstRecord().isPresent();
  }

  private static LogSample combine(LogSample headers, LogSample consumed) {
    return new LogSample(
        headers.gaps() == Gaps.UNKNOWN ? consumed.gaps() : headers.gaps(),
        headers.transactional() || consumed.transactional(),
        (consumed.firstRecord().isPresent() ? consumed : headers).firstRecord(),
        (consumed.firstTimestamp().isPresent() ? consumed : headers).firstTimestamp(),
        (headers.bytes().isPresent() ? headers : consumed).bytes());
  }
}
