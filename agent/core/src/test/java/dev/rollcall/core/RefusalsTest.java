package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.model.findings.Code.CAUGHT_UP;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Paused;
import dev.rollcall.core.ReaderEvent.Refused;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs and libraries that do not go along with an added partition. */
class RefusalsTest extends CoreFixture {
  @ParameterizedTest
  @CsvSource({
    "TAKES_OWN_ONLY, did not take the records",
    "RESTORES_ASSIGNMENT, restored its own assignment"
  })
  void aRefusedPartitionIsReportedAndNotOfferedAgain(Reason why, String words) {
    Job job = refusing(why);
    pass(2 * INTERVAL);
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains(words);
    assertThat(job.codes()).doesNotContain(CAUGHT_UP, STREAM_OK);
    assertThat(job.gauge(Gauge.PARTITIONS_READ)).isEqualTo(3);

    assertThat(saved().catchingUp()).isEmpty();
  }

  @Test
  void aNamedTopicGetsOneNewTryAtEachStart() {
    end(refusing(Reason.RESTORES_ASSIGNMENT));
    assertThat(job(PLAIN_ASSIGN).start(at(10, 0, 1, 2)).checked().plan())
        .containsExactly("ADD 3@0");
  }

  @ParameterizedTest
  @CsvSource({"RESTORES_ASSIGNMENT, true", "TAKES_OWN_ONLY, false"})
  void theRepeatsOfAFightAreTheAgentsDoing(Reason why, boolean reported) {
    Job job = refusing(why).process(10, 30, 0).process(10, 30, 0);
    assertThat(job.codes().contains(RECORDS_REPEATED)).isEqualTo(reported);
  }

  @Test
  void aLongPauseIsReportedUntilItEnds() {
    Job job = widened().catchUp(3).tell(new Paused(Map.of(partition(3), true)));
    assertThat(job.says(PARTITIONS_UNREAD)).contains("covers 3", "paused");
    assertThat(job.codes()).doesNotContain(STREAM_OK);
    job.tell(new Paused(Map.of()));
    assertThat(job.codes()).contains(STREAM_OK).doesNotContain(PARTITIONS_UNREAD);
  }

  @Test
  void aShortPauseOnlyPutsTheOkOff() {
    Job job = widened().tell(new Paused(Map.of(partition(3), false))).catchUp(3);
    assertThat(job.codes()).doesNotContain(STREAM_OK, PARTITIONS_UNREAD);
  }

  @Test
  void aPauseOfWhatIsNoLongerHeldIsNoFinding() {
    Job job = widened().catchUp(3).tell(new Paused(Map.of(partition(7), true)));
    assertThat(job.codes()).contains(STREAM_OK);
  }

  @ParameterizedTest
  @CsvSource({
    "SELF_DISCOVERING, true, false, false",
    "FIXED_LIST_LIBRARY, true, false, true",
    "UNKNOWN_LIBRARY, false, false, true",
    "UNKNOWN_LIBRARY, true, true, false"
  })
  void aLibraryIsWidenedOnlyIfItIsUnknownAndTheTopicIsNamed(
      Caller caller, boolean named, boolean added, boolean reported) {
    set("topics", named ? TOPIC : "other");
    Job job = job(PLAIN_ASSIGN).with(s -> s.calledBy(caller)).start(at(10, 0, 1, 2)).checked();
    assertThat(job.status().hasPlan()).isEqualTo(added);
    assertThat(job.codes())
        .isEqualTo(
            reported ? List.of(PARTITIONS_UNREAD) : added ? List.of() : List.of(Code.NOT_CHECKED));
  }

  private Job refusing(Reason why) {
    return widened().tell(new Refused(partitions(3), why));
  }
}
