package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Writes one partition so that its offsets have gaps, and lists the records that a job should get.
 * Their identities are like those of {@link Topic}, but their numbers are not their offsets.
 */
public final class GappedLog {
  /** For a topic in which each write closes a segment, which the cleaner then takes up. */
  public static final Map<String, String> COMPACTED =
      Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0");

  private static final byte[] VALUE = "0123456789".getBytes(UTF_8);

  private final Broker broker;
  private final TopicPartition partition;
  private final Set<String> records = new LinkedHashSet<>();
  private final Map<String, String> producerSettings = new HashMap<>(Map.of("linger.ms", "200"));
  private int numbers;
  private long end;

  /** It goes on after what the topic has written there. */
  public GappedLog(Broker broker, Topic topic, int partition) {
    this.broker = broker;
    this.partition = new TopicPartition(topic.name(), partition);
    end = topic.endOffset(partition);
    numbers = (int) end;
  }

  public List<String> records() {
    return List.copyOf(records);
  }

  public long end() {
    return end;
  }

  public GappedLog compressedWith(String codec) {
    producerSettings.put("compression.type", codec);
    return this;
  }

  /** Writes the records with these numbers as one batch. Those written before are superseded. */
  public GappedLog write(int from, int until) {
    Unchecked.run(
        () -> {
          try (Producer producer = new Producer(broker, producerSettings)) {
            for (int number = from; number < until; number++, end++) {
              records.add(id(number));
              producer.send(partition.topic(), partition.partition(), id(number), VALUE);
            }
          }
        });
    numbers = Math.max(numbers, until);
    return this;
  }

  /** Adds a record, since the newest segment is never compacted. */
  public GappedLog roll() {
    return write(numbers, numbers + 1);
  }

  public GappedLog awaitCompaction() {
    Await.until(partition + " to be compacted", () -> countStored() == records.size());
    return this;
  }

  /** Writes new records and a marker. */
  public GappedLog commit(int count) {
    for (int i = 0; i < count; i++) {
      records.add(id(numbers + i));
    }
    return transaction(count, KafkaProducer::commitTransaction);
  }

  public GappedLog abort(int count) {
    return transaction(count, KafkaProducer::abortTransaction);
  }

  private GappedLog transaction(int count, Consumer<KafkaProducer<byte[], byte[]>> ending) {
    Map<String, Object> settings = new HashMap<>(producerSettings);
    settings.put("bootstrap.servers", broker.bootstrapServers());
    settings.put("transactional.id", UUID.randomUUID().toString());
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      for (int i = 0; i < count; i++) {
        byte[] key = id(numbers++).getBytes(UTF_8);
        var sent =
            producer.send(
                new ProducerRecord<>(partition.topic(), partition.partition(), key, VALUE));
        if (i == count - 1) {
          unchecked(sent::get);
        }
      }
      ending.accept(producer);
    }
    end += count + 1;
    try (var consumer = consumer()) {
      Await.until(
          "the marker", () -> consumer.endOffsets(List.of(partition)).get(partition) == end);
    }
    return this;
  }

  private int countStored() {
    try (var consumer = consumer()) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      int count = 0;
      while (consumer.position(partition) < end) {
        count += consumer.poll(Duration.ofMillis(100)).count();
      }
      // The cleaner looks only once a second, so there is no hurry to ask again.
      return count + consumer.poll(Duration.ofMillis(500)).count();
    }
  }

  private KafkaConsumer<byte[], byte[]> consumer() {
    return new KafkaConsumer<>(
        Map.of("bootstrap.servers", broker.bootstrapServers(), "auto.offset.reset", "earliest"),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }

  private String id(int number) {
    return partition.topic() + "/" + partition.partition() + "/" + number;
  }
}
