package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Consumed;
import dev.rollcall.core.ReaderEvent.Revoked;
import dev.rollcall.core.ReaderEvent.WaitTimedOut;
import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What passed while the agent could not look is named, and neither blamed nor repaired. */
class DoubtsTest extends CoreFixture {

  @ParameterizedTest
  @CsvSource({
    "latest, 30, 40, true",
    "latest, 30, 39, false",
    "latest, 0, 40, false",
    "latest, 40, 40, false",
    "earliest, 30, 40, false",
    "none, 30, 40, false"
  })
  void aCommitThatIsReadTooLateMayHideAReset(String reset, long start, long commit, boolean named) {
    logs.put(0, new Bounds(start, 100));
    commit(commit, 0, 1, 2, 3);
    Job job = job(PLAIN_ASSIGN).with("auto.offset.reset", reset).get(0, 1, 2, 3).begin();

    job.tell(new WaitTimedOut()).goOn().readFrom(at(40, 0)).checked();

    assertThat(job.doubts()).isEqualTo(named ? List.of("unseen-start") : List.of());
    if (named) {
      assertThat(job.names(CHECK_FAILED)).isEqualTo("{0=[30 to 39]}");
    }
  }

  @Test
  void aJobThatMerelyDidNotWaitIsNotDoubted() {
    logs.put(0, new Bounds(30, 100));
    commit(40, 0, 1, 2, 3);

    assertThat(
            job(PLAIN_ASSIGN).get(0, 1, 2, 3).begin().goOn().readFrom(at(40, 0)).checked().doubts())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aMemberThatCouldNotLookDoesNotReplayWhatAnotherMayHaveRead(boolean answersBetween) {
    Job job =
        job(PLAIN_SUBSCRIBE).subscribe().tell(new Assigned(partitions(0, 1), Map.of(TOPIC, 4)));
    job.open(Map.of()).checked();
    growTo(5);
    job.get();
    stall(5_000);
    if (answersBetween) {
      job.checked();
    }

    job.get(4).checked();

    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("rebalance");
  }

  @Test
  void aLateEntryIsToldThoughThePartitionIsLostInTheSameStep() {
    set("mode", "report");
    logs.put(4, new Bounds(0, 0));
    Job job = afterGrowth().checked().goOn();
    assertThat(job.codes()).doesNotContain(PARTITIONS_UNREAD);

    job.tell(
        new Consumed(
            Map.of(partition(4), List.of(new ConsumedRange(new OffsetRange(2, 2), null, false)))),
        new Revoked(partitions(4)));

    assertThat(job.codes()).contains(PARTITIONS_UNREAD);
  }

  @Test
  void aNewPartitionThatRetentionHasEmptiedIsTold() {
    set("mode", "report");
    logs.put(4, new Bounds(7, 7));

    assertThat(afterGrowth().checked().codes()).contains(PARTITIONS_UNREAD);
  }

  @Test
  void aDoubtEndsWhenItsTopicIsExcluded() {
    Job job = stream(0, 1, 2, 3);
    topicId = "second";
    pass(INTERVAL);
    assertThat(job.doubts()).contains("recreated");

    set("exclude", TOPIC);

    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void aFailedLedgerWriteEndsWhenItsTopicIsExcluded() {
    writeFailure = "disk full";
    Job job = stream(0, 1, 2, 3).process(10, 20, 0).checked();
    assertThat(job.doubts()).hasSize(1);

    set("exclude", TOPIC);

    assertThat(job.doubts()).isEmpty();
  }
}
