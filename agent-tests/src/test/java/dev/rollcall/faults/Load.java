package dev.rollcall.faults;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Unchecked;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** A producer that writes through all faults, and keeps the list of what was acknowledged. */
final class Load implements AutoCloseable {
  private static final int RECORDS_PER_TURN = 10;
  private static final long PAUSE_MILLIS = 20;

  private final KafkaProducer<String, String> producer;
  private final CopyOnWriteArrayList<TopicPartition> partitions = new CopyOnWriteArrayList<>();
  private final Map<String, RecordMetadata> acknowledged = new ConcurrentHashMap<>();
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
  private volatile boolean closed;

  Load(Broker broker, List<Topic> topics) {
    // Idempotent, so that a retry puts no second copy into the log.
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", broker.bootstrapServers(),
            "enable.idempotence", true,
            "linger.ms", 100,
            "max.block.ms", 600_000,
            "delivery.timeout.ms", 600_000);
    producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    topics.forEach(this::include);
  }

  void start() {
    writing =
        CompletableFuture.runAsync(
            () -> Unchecked.run(this::write), task -> new Thread(task).start());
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

  /** Where the broker put each record, by its key. */
  Map<String, RecordMetadata> acknowledged() {
    return Collections.unmodifiableMap(acknowledged);
  }

  @Override
  public void close() {
    closed = true;
    writing.join();
    producer.close(Await.PATIENCE);
  }

  private void send(String key, TopicPartition target) {
    producer.send(
        new ProducerRecord<>(target.topic(), target.partition(), key, "value"),
        (place, failure) -> {
          if (failure == null) {
            acknowledged.put(key, place);
          }
        });
  }

  private void write() throws InterruptedException {
    for (int number = 0; !closed; number++) {
      TopicPartition target = partitions.get(number % partitions.size());
      send(target + "#" + number, target);
      if (number % RECORDS_PER_TURN == 0) {
        Thread.sleep(PAUSE_MILLIS);
      }
    }
  }
}
