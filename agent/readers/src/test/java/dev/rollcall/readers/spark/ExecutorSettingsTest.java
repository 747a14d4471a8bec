package dev.rollcall.readers.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

class ExecutorSettingsTest {
  private static final String SIZE = "max.partition.fetch.bytes";
  private static final String GROUP = "group.id";
  private static final Map<String, Object> JOBS =
      Map.of(
          GROUP,
          "billing",
          "key.deserializer",
          ByteArrayDeserializer.class,
          "value.deserializer",
          ByteArrayDeserializer.class);

  @Test
  void waitingBatchesGetTheSizeUnderAKeyThatKafkaTakesForTheSameGroup() {
    Stream stream = new Stream(JOBS);

    ExecutorSettings.set(stream, SIZE, "9");

    assertThat(stream.waiting.kafkaParams)
        .isEqualTo(stream.executorKafkaParams)
        .containsEntry(SIZE, "9")
        .doesNotContainEntry(GROUP, "billing");
    assertThat(new ConsumerConfig(stream.executorKafkaParams).getString(GROUP))
        .isEqualTo("billing");
  }

  @Test
  void noKeyIsUsedForTwoSizes() {
    Stream first = new Stream(JOBS);
    Stream second = new Stream(JOBS);
    String checkpointed = "billing" + " ".repeat(50);
    Stream recovered = new Stream(Map.of(GROUP, checkpointed, SIZE, "9"));

    ExecutorSettings.set(first, SIZE, "9");
    ExecutorSettings.set(second, SIZE, "10");
    ExecutorSettings.set(recovered, SIZE, "9");
    assertThat(recovered.executorKafkaParams).containsEntry(GROUP, checkpointed);
    ExecutorSettings.set(recovered, SIZE, "11");

    assertThat(List.of(first, second, recovered))
        .extracting(stream -> stream.executorKafkaParams.get(GROUP))
        .doesNotHaveDuplicates()
        .doesNotContain(checkpointed);
  }

  @Test
  void aRaiseThatCannotReachTheCacheFailsAndChangesNothing() {
    Stream stream = new Stream(Map.of());

    assertThatThrownBy(() -> ExecutorSettings.set(stream, SIZE, "9"))
        .hasMessageContaining("would keep the old size");
    assertThat(stream.executorKafkaParams).isEmpty();
  }

  /** The members of Spark's stream that are used. */
  static final class Stream {
    final Batch waiting = new Batch();
    Map<String, Object> executorKafkaParams;

    Stream(Map<String, Object> settings) {
      executorKafkaParams = settings;
      waiting.kafkaParams = settings;
    }

    public Pairs generatedRDDs() {
      return new Pairs(new ArrayDeque<>(List.of(new Pair(1, waiting), new Pair(2, "a job's own"))));
    }
  }

  static final class Batch {
    Map<String, Object> kafkaParams;
  }

  record Pair(Object _1, Object _2) {}

  record Pairs(Deque<Pair> left) {
    public Pairs iterator() {
      return this;
    }

    public boolean hasNext() {
      return !left.isEmpty();
    }

    public Pair next() {
      return left.pop();
    }
  }
}
