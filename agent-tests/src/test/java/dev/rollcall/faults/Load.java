package dev.rollcall.faults;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Unchecked;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** A producer that writes through all faults, and keeps the list of what was acknowledged. */
final class Load implements AutoCloseable {
  private static final long PAUSE_MILLIS = 20;

  private final Map<String, Object> settings;
  private final int recordsPerTurn;
  private final CopyOnWriteArrayList<TopicPartition> partitions = new CopyOnWriteArrayList<>();
  private final Map<String, RecordMetadata> acknowledged = new ConcurrentHashMap<>();
  private final Map<String, RecordMetadata> destroyed = new HashMap<>();
  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private KafkaProducer<String, String> producer;
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
  private volatile boolean closed = true;
  private int numbers;

  Load(Broker broker, List<Topic> topics, int recordsPerSecond) {
    // Idempotent, so that a retry puts no second copy into the log.
    settings =
        Map.of(
            "bootstrap.servers", broker.bootstrapServers(),
            "enable.idempotence", true,
            "linger.ms", 100,
            "max.block.ms", 600_000,
            "delivery.timeout.ms", 600_000);
    recordsPerTurn = (int) (recordsPerSecond * PAUSE_MILLIS / 1000);
    topics.forEach(this::include);
  }

  /** Starts to write, or goes on after {@link #close}. */
  void start() {
    producer = connect();
    closed = false;
    writing =
        CompletableFuture.runAsync(
            () -> Unchecked.run(this::write), task -> new Thread(task).start());
  }

  /** While it is closed, writes this many records to each partition, and returns their keys. */
  List<String> writeAtOnce(long recordsEach) {
    producer = connect();
    List<String> keys = new ArrayList<>();
    while (keys.size() < recordsEach * partitions.size()) {
      keys.add(sendNext());
    }
    producer.close(Await.PATIENCE);
    return keys;
  }

  /** From now on, writes to all partitions that the topic has. */
  void include(Topic topic) {
    IntStream.range(0, topic.partitions())
        .forEach(partition -> partitions.addIfAbsent(new TopicPartition(topic.name(), partition)));
  }

  /** Writes one more record, to the partition that was included last. */
  void send(String key) {
    send(key, partitions.get(partitions.size() - 1));
  }

  /** The keys of all records so far, acknowledged or not. */
  Set<String> sent() {
    return Collections.unmodifiableSet(sent);
  }

  /** Where the broker put each record, by its key. */
  Map<String, RecordMetadata> acknowledged() {
    return Collections.unmodifiableMap(acknowledged);
  }

  /** The same for one record, even if it was destroyed since. */
  RecordMetadata placeOf(String key) {
    // A job can be ahead of the producer, if a broker died before it sent the acknowledgement.
    Await.until(
        "the acknowledgement of " + key,
        () -> acknowledged.containsKey(key) || destroyed.containsKey(key));
    return acknowledged.getOrDefault(key, destroyed.get(key));
  }

  /** The offset after the last acknowledged record, for a load on one topic. */
  long end(int partition) {
    return acknowledged.values().stream()
        .filter(place -> place.partition() == partition)
        .mapToLong(place -> place.offset() + 1)
        .max()
        .orElse(0);
  }

  /** Takes records off the list whose offsets will be given to others. */
  void destroyed(Predicate<RecordMetadata> which) {
    acknowledged.forEach(
        (key, place) -> {
          if (which.test(place)) {
            destroyed.put(key, acknowledged.remove(key));
          }
        });
  }

  /** Returns once all that was sent is acknowledged. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      writing.join();
      producer.close(Await.PATIENCE);
    }
  }

  private KafkaProducer<String, String> connect() {
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private void send(String key, TopicPartition target) {
    sent.add(key);
    producer.send(
        new ProducerRecord<>(target.topic(), target.partition(), key, "value"),
        (place, failure) -> {
          if (failure == null) {
            acknowledged.put(key, place);
          }
        });
  }

  private String sendNext() {
    TopicPartition target = partitions.get(numbers % partitions.size());
    String key = target + "#" + numbers++;
    send(key, target);
    return key;
  }

  private void write() throws InterruptedException {
    while (!closed) {
      sendNext();
      if (numbers % recordsPerTurn == 0) {
        Thread.sleep(PAUSE_MILLIS);
      }
    }
  }
}
