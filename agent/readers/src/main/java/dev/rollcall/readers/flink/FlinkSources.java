package dev.rollcall.readers.flink;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.readers.observed.Frameworks;
import dev.rollcall.readers.observed.ObservedClient;
import dev.rollcall.readers.observed.SharedReaders;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Reports on Flink's Kafka sources. Each lists its topics' partitions as it starts, and with
 * discovery off that list is all it reads. No Flink thread waits for a check.
 */
@RequiredArgsConstructor
public final class FlinkSources implements Hooks.FlinkHooks {
  private static final long DISCOVERY_DISABLED = Long.MIN_VALUE;
  private static final long EARLIEST = -2;
  private static final String NAME = "flink";
  private static final String DISCOVERS = "Flink looks for this source's new partitions";

  private final Readers readers;
  private final Frameworks frameworks;
  private final SharedReaders shared = new SharedReaders();

  /** Each subtask of a {@code FlinkKafkaConsumer} has the whole list. The oldest one counts. */
  @Override
  public void consumerRuns(Object source) {
    if (!isNew(source)) {
      return;
    }
    Object discoverer = field(source, "partitionDiscoverer");
    Object consumer = discoverer == null ? null : field(discoverer, "kafkaConsumer");
    if (discoverer == null || consumer == null) {
      tooOld(source);
      return;
    }
    List<Partition> listed = new ArrayList<>();
    for (Object each : (Collection<?>) Reflect.get(discoverer, "discoveredPartitions")) {
      String topic = (String) Reflect.call(each, "getTopic");
      listed.add(new Partition(topic, (Integer) Reflect.call(each, "getPartition")));
    }
    Map<?, ?> settings = (Map<?, ?>) Reflect.get(discoverer, "kafkaProperties");
    ObservedClient client = ObservedClient.java(readers, consumer.getClass(), settings);
    boolean off = (Long) Reflect.get(source, "discoveryIntervalMillis") == DISCOVERY_DISABLED;
    ReaderType readerType = off ? ReaderType.FLINK_CONSUMER : ReaderType.DISCOVERING;
    // Each Flink job has a class loader of its own.
    int job = System.identityHashCode(Thread.currentThread().getContextClassLoader());
    shared.join(
        source,
        Arrays.asList(job, readerType, client.key(), settings.get("group.id"), topicsOf(listed)),
        gone ->
            client.open(readerType, NAME, gone, off ? holds(listed) : onlySize(listed, DISCOVERS)));
  }

  /** A {@code KafkaSource}'s enumerator has listed these partitions. Null if that failed. */
  @Override
  public void listed(Object enumerator, @Nullable Object partitions) {
    if (partitions == null || !isNew(enumerator)) {
      return;
    }
    List<Partition> listed = TopicPartitions.readAll(partitions);
    boolean off = (Long) Reflect.get(enumerator, "partitionDiscoveryIntervalMs") <= 0;
    if (!isA(enumerator, "stoppingOffsetInitializer", "NoStoppingOffsetsInitializer")) {
      open(
          enumerator,
          ReaderType.UNJUDGED,
          onlySize(listed, "This Flink source stops at set offsets"));
    } else if (!isA(enumerator, "subscriber", "Topic(List|Pattern)Subscriber")) {
      open(
          enumerator,
          ReaderType.UNJUDGED,
          onlySize(listed, "This Flink source has chosen partitions"));
    } else if (off) {
      open(enumerator, ReaderType.FLINK_SOURCE, holds(listed));
    } else {
      // Before connector 3.1, a new partition starts as the first ones did, maybe at its end.
      boolean fromStart =
          Reflect.hasField(enumerator, "newDiscoveryOffsetsInitializer")
              || Objects.equals(
                  EARLIEST,
                  field(Reflect.get(enumerator, "startingOffsetInitializer"), "startingOffset"));
      open(
          enumerator,
          fromStart ? ReaderType.DISCOVERING : ReaderType.UNJUDGED,
          onlySize(listed, DISCOVERS));
    }
  }

  /** The first enumerators keep their list in a field, and pass it nowhere. */
  @Override
  public void splitsMade(Object enumerator) {
    if (!shared.has(enumerator)) {
      listed(enumerator, field(enumerator, "discoveredPartitions"));
    }
  }

  @Override
  public void closing(Object source) {
    shared.leave(source);
  }

  private boolean isNew(Object source) {
    frameworks.flinkSourceSeen();
    return readers.settings().mode() != Mode.OFF && !shared.has(source);
  }

  private void open(Object enumerator, ReaderType readerType, List<ReaderEvent> facts) {
    Class<?> admin = Reflect.get(enumerator, "adminClient").getClass();
    String consumer = admin.getName().replaceAll("admin\\.\\w+$", "consumer.KafkaConsumer");
    ObservedClient client =
        ObservedClient.java(
            readers,
            Reflect.load(admin.getClassLoader(), consumer),
            (Map<?, ?>) Reflect.get(enumerator, "properties"));
    shared.join(enumerator, new Object(), gone -> client.open(readerType, NAME, gone, facts));
  }

  private void tooOld(Object source) {
    List<ReaderEvent> facts =
        ObservedClient.unjudged(
            Collections.emptySet(),
            ReaderFindings.notChecked(
                "Rollcall does not judge Flink's connector for Kafka 0.8, or Flink before 1.4.",
                "After a topic has grown, see that the job reads the new partitions."));
    shared.join(
        source,
        NAME,
        gone ->
            ObservedClient.unknown(readers, source).open(ReaderType.UNJUDGED, NAME, gone, facts));
  }

  private static List<ReaderEvent> holds(List<Partition> partitions) {
    return Arrays.asList(
        new Assigned(partitions, Collections.emptyMap()), new Opened(Collections.emptyMap()));
  }

  private static List<ReaderEvent> onlySize(List<Partition> partitions, String why) {
    return ObservedClient.unjudged(topicsOf(partitions), ReaderFindings.onlySize(why));
  }

  private static Set<String> topicsOf(List<Partition> partitions) {
    return Partitions.numbersByTopic(partitions).keySet();
  }

  private static boolean isA(Object owner, String field, String simpleName) {
    return Reflect.get(owner, field).getClass().getName().matches(".*\\." + simpleName);
  }

  private static @Nullable Object field(Object owner, String name) {
    return Reflect.hasField(owner, name) ? Reflect.getOrNull(owner, name) : null;
  }
}
