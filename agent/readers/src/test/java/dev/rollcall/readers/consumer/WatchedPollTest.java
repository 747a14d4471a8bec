package dev.rollcall.readers.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job does with Kafka's own result class, as a trial sees it. */
class WatchedPollTest {
  private static final Partition ADDED = new Partition("orders", 3);
  private static final Partition ALSO_ADDED = new Partition("orders", 4);

  private final WatchedPoll watchedPoll =
      new WatchedPoll(
          Map.of(ADDED, new OffsetRange(0, 2), ALSO_ADDED, new OffsetRange(0, 2)), Map.of());
  private final ConsumerRecords<String, String> result =
      new ConsumerRecords<>(
          watchedPoll.watch(
              Map.of(key(0), records(0), key(3), records(3), key(4), records(4)),
              key -> new Partition(key.topic(), key.partition()),
              ConsumerRecord::offset));

  @Test
  void aLookAtTheResultsSizeTakesNothing() {
    assertThat(result.count()).isEqualTo(6);
    assertThat(result.partitions()).containsExactlyInAnyOrder(key(0), key(3), key(4));
    assertThat(watchedPoll.firstUnseen(ADDED)).isZero();
    assertThat(watchedPoll.wasFinished(ADDED)).isFalse();
    assertThat(watchedPoll.wasPassedOver(ADDED)).isFalse();
  }

  @Test
  void aLoopOverAllGetsTheJobsOwnFirstAndFinishesEachPartition() {
    List<String> values = new ArrayList<>();
    result.forEach(record -> values.add(record.value()));
    assertThat(values)
        .startsWith("0@0", "0@1")
        .containsExactlyInAnyOrder("0@0", "0@1", "3@0", "3@1", "4@0", "4@1");
    assertThat(List.of(ADDED, ALSO_ADDED)).allMatch(watchedPoll::wasFinished);
  }

  @Test
  void aLoopOverOnePartitionTakesOnlyThat() {
    result.records(key(3)).forEach(ConsumerRecord::value);
    assertThat(watchedPoll.wasFinished(ADDED)).isTrue();
    assertThat(watchedPoll.wasSeen(ALSO_ADDED)).isFalse();
    assertThat(watchedPoll.wasPassedOver(ADDED)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aJobThatThrowsOnARecordHasNotFinished(int offset) {
    assertThatIllegalStateException().isThrownBy(() -> throwAt(offset));
    assertThat(watchedPoll.firstUnseen(ADDED)).isGreaterThan(offset);
    assertThat(watchedPoll.wasFinished(ADDED)).isFalse();
  }

  @Test
  void aJobThatAsksForItsOwnPartitionIsNoticed() {
    assertThat(result.records(key(0))).hasSize(2);
    assertThat(watchedPoll.wasPassedOver(ADDED)).isTrue();
    assertThat(watchedPoll.firstUnseen(ADDED)).isZero();
  }

  @Test
  void aLookAtTheLastRecordAloneTakesNothing() {
    assertThat(result.records(key(3)).get(1).offset()).isOne();

    assertThat(watchedPoll.firstUnseen(ADDED)).isZero();
  }

  @Test
  void aJobThatHandsEachPartitionsListToAWorkerHasNotPassedItOver() {
    result.partitions().forEach(result::records);

    assertThat(watchedPoll.wasPassedOver(ADDED)).isFalse();
  }

  @Test
  void aWorkerThatIsStillAtTheJobsOwnHasNotPassedItOver() throws InterruptedException {
    Thread worker = new Thread(() -> result.records(key(0)));
    worker.start();
    worker.join();

    assertThat(watchedPoll.wasPassedOver(ADDED)).isFalse();
  }

  private void throwAt(int offset) {
    for (ConsumerRecord<String, String> record : result.records(key(3))) {
      if (record.offset() == offset) {
        throw new IllegalStateException();
      }
    }
  }

  private static TopicPartition key(int number) {
    return new TopicPartition("orders", number);
  }

  private static List<ConsumerRecord<String, String>> records(int number) {
    return IntStream.range(0, 2)
        .mapToObj(n -> new ConsumerRecord<>("orders", number, n, "key", number + "@" + n))
        .toList();
  }
}
