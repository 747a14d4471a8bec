package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code audit} gets to read. A row is a partition and its offsets. */
class HistorySnapshotTest extends CoreFixture {
  @Test
  void aFailedBatchIsEitherFailedOrSkipped() {
    Job job = stream(0, 1, 2, 3).fail(10, 20, 0, 1).checked().process(20, 30, 0);

    HistorySnapshot account = closed(job);

    assertThat(account.skipped).hasToString("[[0, 10, 20]]");
    assertThat(account.failed).hasToString("[[1, 10, 20]]");
    assertThat(account.recovered).isFalse();
  }

  @Test
  void aPositionIsRecordedOnlyWhereNoRangeShowsIt() {
    logs.put(3, new Bounds(0, 5));

    HistorySnapshot account = closed(stream(0, 1, 2, 3).process(10, 20, 0).process(10, 10, 1));

    assertThat(account.processed).hasToString("[[0, 10, 20]]");
    assertThat(account.passed).hasToString("[[1, 10], [2, 10], [3, 5]]");
  }

  @Test
  void aRecreatedTopicKeepsNothingOfEarlierRunsOrThisOne() {
    end(stream(0, 1, 2, 3).process(0, 10, 0));
    Job job = stream(0, 1, 2, 3).process(10, 20, 0);
    topicId = "second";
    pass(INTERVAL);

    HistorySnapshot account = closed(job);

    assertThat(account.processed).isEmpty();
    assertThat(account.processedEarlier).isEmpty();
    assertThat(account.recreatedAt).isEqualTo(now);
  }

  @Test
  void aTopicThatWasRecreatedBetweenRunsIsDatedToTheStart() {
    end(stream(0, 1, 2, 3).process(0, 10, 0));
    topicId = "second";

    assertThat(closed(stream(0, 1, 2, 3)).recreatedAt).isEqualTo(BEGINNING);
  }

  @Test
  void aPlainRestartDatesNoRecreation() {
    end(stream(0, 1, 2, 3).process(0, 10, 0));

    HistorySnapshot account = closed(stream(0, 1, 2, 3));

    assertThat(account.recreatedAt).isNull();
    assertThat(account.processedEarlier).hasToString("[[0, 0, 10]]");
  }

  @Test
  void aFailureThatAnUnseenRunMayHaveMadeGoodIsDoubted() {
    stream(0, 1, 2, 3).process(10, 20, 1).fail(10, 20, 0).checked();
    kill();
    Map<Partition, Long> offsets = new HashMap<>(at(20, 0, 2, 3));
    offsets.putAll(at(50, 1));

    HistorySnapshot account = closed(job(SPARK_ASSIGN).start(offsets).checked());

    assertThat(account.doubted).hasToString("[[0, 10, 20], [1, 20, 50], [2, 10, 20], [3, 10, 20]]");
    assertThat(account.skipped).isEmpty();
  }

  private static HistorySnapshot closed(Job job) {
    return job.close().status().snapshot.topics.get(0).account;
  }
}
