package dev.rollcall.readers.consumer;

import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import dev.rollcall.support.reflect.TopicPartitions;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** A job's {@code KafkaConsumer} of any version. It does not keep the consumer alive. */
final class ReflectedConsumer implements ConsumerControl {
  final Class<?> type;
  final TopicPartitions keys;

  /** Whether the hook that is firing was set off by the agent's own call. */
  boolean insideOwnCall;

  private final Set<Partition> askedByTime = new HashSet<>();
  Caller caller = Caller.JOB;

  private final Readers readers;

  private final WeakReference<Object> consumer;
  private final KafkaSettings kafka;
  private final JobClient client;
  private final String job;
  @Getter private final boolean dropsRecordsOnFailure;

  ReflectedConsumer(Readers readers, Object consumer, Map<?, ?> settings) {
    this.readers = readers;
    this.consumer = new WeakReference<>(consumer);
    this.type =
        Objects.requireNonNull(
            Reflect.ancestor(consumer.getClass(), ".clients.consumer.KafkaConsumer"));
    this.keys = TopicPartitions.beside(type);
    this.kafka = new KafkaSettings(settings);
    this.client = JobClient.consumer(type, kafka.asMap());
    this.job = readers.jobName(Readers.mainClass(), kafka.group());
    this.dropsRecordsOnFailure = ConsumerInternals.isOlderThanTransactions(consumer);
    if (!ConsumerInternals.canSetFetchSize(consumer)) {
      kafka.forbidRaise();
    }
  }

  /** The offsets of the records that a poll returned. It costs a little for each partition. */
  static Map<Partition, OffsetRange> rangesOf(Map<?, ?> recordsByPartition) {
    Map<Partition, OffsetRange> ranges = new HashMap<>();
    recordsByPartition.forEach(
        (key, value) -> {
          List<?> records = (List<?>) value;
          if (!records.isEmpty()) {
            long first = (Long) Reflect.get(records.get(0), "offset");
            long last = (Long) Reflect.get(records.get(records.size() - 1), "offset");
            ranges.put(TopicPartitions.read(key), new OffsetRange(first, last + 1));
          }
        });
    return ranges;
  }

  /** A result with the same records, in which those on trial are watched. */
  static Object watching(Object result, WatchedPoll watchedPoll) {
    return like(
        result,
        watchedPoll.watch(
            recordsOf(result),
            TopicPartitions::read,
            record -> (Long) Reflect.get(record, "offset")));
  }

  /** A result with only these partitions' records. */
  static Object only(Object result, Set<Partition> partitions) {
    Map<Object, List<Object>> kept = recordsOf(result);
    kept.keySet().removeIf(key -> !partitions.contains(TopicPartitions.read(key)));
    return like(result, kept);
  }

  /** A result without the records beyond these slices. Its next offsets are the live ones there. */
  static Object cutToSlices(Object result, Map<Partition, Detour> detours) {
    Map<Object, List<Object>> kept = recordsOf(result);
    Map<Object, Object> next = nextOffsetsOf(result);
    kept.forEach(
        (key, records) -> {
          Detour detour = detours.get(TopicPartitions.read(key));
          if (detour != null) {
            records.removeIf(
                record -> (Long) Reflect.get(record, "offset") >= detour.slice().until());
            next.computeIfPresent(
                key, (same, offset) -> Reflect.create(offset.getClass(), detour.live()));
          }
        });
    kept.values().removeIf(List::isEmpty);
    return like(result, kept, next);
  }

  private static Map<Object, List<Object>> recordsOf(Object result) {
    Map<Object, List<Object>> all = new LinkedHashMap<>();
    ConsumerInternals.recordsOf(result)
        .forEach((key, records) -> all.put(key, new ArrayList<>((List<?>) records)));
    return all;
  }

  private static Map<Object, Object> nextOffsetsOf(Object result) {
    return Reflect.canCall(result, "nextOffsets")
        ? new HashMap<>((Map<?, ?>) Reflect.call(result, "nextOffsets"))
        : new HashMap<>();
  }

  private static Object like(Object result, Map<Object, List<Object>> records) {
    return like(result, records, nextOffsetsOf(result));
  }

  private static Object like(
      Object result, Map<Object, List<Object>> records, Map<Object, Object> nextOffsets) {
    Class<?> type =
        Objects.requireNonNull(Reflect.ancestor(result.getClass(), ".consumer.ConsumerRecords"));
    return Reflect.canCall(result, "nextOffsets")
        ? Reflect.create(type, records, nextOffsets)
        : Reflect.create(type, records);
  }

  @Override
  public ReaderHandle open(ReaderType readerType, @Nullable Pattern pattern) {
    ReaderSpec spec =
        new ReaderSpec(readerType, client.clusterName(), client.sharingKey(), job, kafka);
    return readers.open(
        spec.matching(pattern).calledBy(caller),
        fetcher(),
        client::connect,
        () -> consumer.get() == null);
  }

  @Override
  public Origin origin() {
    return new Origin(job, readers.nextName("consumer"), type.getClassLoader());
  }

  @Override
  public KafkaSettings kafka() {
    return kafka;
  }

  @Override
  public Fetcher fetcher() {
    FetchingJvms jvm =
        new FetchingJvms(FetchingJvms.Kind.PLAIN_JVM, Runtime.getRuntime().maxMemory(), 0, 0);
    return kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, client.isOld(), 0, jvm);
  }

  @Override
  public void reassign(Collection<Partition> more, Collection<Partition> fewer) {
    List<Object> all = keys.append((Collection<?>) Reflect.call(consumer(), "assignment"), more);
    all.removeAll(new HashSet<>(keys.append(Collections.emptyList(), fewer)));
    call("assign", all);
  }

  @Override
  public void seek(Partition partition, long offset) {
    call("seek", keys.write(partition), offset);
  }

  @Override
  public void seekToBeginning(Partition partition) {
    callWith("seekToBeginning", Collections.singleton(partition));
  }

  @Override
  public Set<Partition> askedByTime() {
    return askedByTime;
  }

  @Override
  public long threadId() {
    return System.identityHashCode(Thread.currentThread());
  }

  @Override
  public void pause(Collection<Partition> partitions) {
    callWith("pause", partitions);
  }

  @Override
  public void resume(Collection<Partition> partitions) {
    callWith("resume", partitions);
  }

  @Override
  public Map<Partition, Long> positions(Collection<Partition> partitions) {
    return ConsumerInternals.positions(consumer(), partitions, keys);
  }

  @Override
  public Map<String, Integer> topicSizes() {
    return ConsumerInternals.topicSizes(consumer());
  }

  @Override
  public void setFetchSize(int bytes) {
    ConsumerInternals.setFetchSize(consumer(), bytes);
  }

  @Override
  public boolean isPaused(Partition partition) {
    return ConsumerInternals.isPaused(consumer(), keys.write(partition));
  }

  @Override
  public void dropFetched(Set<Partition> partitions) {
    ConsumerInternals.dropFetched(consumer(), partitions);
  }

  @Override
  public void lookUpPosition(Partition partition) {
    try {
      call("position", keys.write(partition));
    } catch (RuntimeException forThePoll) {
      // The poll meets any other failure again by itself.
      if (forThePoll.getClass().getSimpleName().equals("WakeupException")) {
        call("wakeup");
      }
    }
  }

  /** What the job gets in place of a failed poll: another one's result, or what that has thrown. */
  Object pollAgain(Object timeout) {
    if (consumer().getClass() != type) {
      // A subclass would handle the records twice.
      return Reflect.callStatic(
          Reflect.load(type.getClassLoader(), type.getPackage().getName() + ".ConsumerRecords"),
          "empty");
    }
    try {
      return Reflect.call(consumer(), "poll", timeout);
    } catch (ReflectionFailure wrapped) {
      return wrapped.getCause() == null ? wrapped : wrapped.getCause();
    } catch (RuntimeException thrown) {
      return thrown;
    }
  }

  void call(String method, Object... arguments) {
    insideOwnCall = true;
    try {
      Reflect.run(consumer(), method, arguments);
    } finally {
      insideOwnCall = false;
    }
  }

  /** The job's collection, or 0.9's array, with more partitions in it. */
  Object with(Object theirs, Set<Partition> more) {
    if (more.isEmpty()) {
      return theirs;
    }
    return theirs instanceof Object[]
        ? keys.toArray(keys.append(Arrays.asList((Object[]) theirs), more))
        : keys.append((Collection<?>) theirs, more);
  }

  /** The same, with fewer. */
  Object without(Object theirs, Set<Partition> fewer) {
    if (fewer.isEmpty()) {
      return theirs;
    }
    List<Partition> named = new ArrayList<>(TopicPartitions.readAll(theirs));
    named.removeIf(fewer::contains);
    List<Object> kept = keys.append(Collections.emptyList(), named);
    return theirs instanceof Object[] ? keys.toArray(kept) : kept;
  }

  private void callWith(String method, Collection<Partition> partitions) {
    List<Object> theirs = keys.append(Collections.emptyList(), partitions);
    Object argument = Reflect.canCall(consumer(), method, theirs) ? theirs : keys.toArray(theirs);
    call(method, argument);
  }

  private Object consumer() {
    return Objects.requireNonNull(consumer.get(), "the consumer is gone");
  }
}
