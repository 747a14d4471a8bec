package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.findings.Code;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A subscriber's partitions without an offset, where no count shows that they are new. */
class StartsByTimeTest extends CoreFixture {
  @Test
  void onlyRecordsThatAreLaterThanAllThatWerePassedAreRead() {
    commit(10, 0, 1);
    byTime.put(3, 60L);

    Job job = subscriber();

    assertThat(job.plan()).containsExactly("REWIND 3@60");
    assertThat(timeSearches)
        .singleElement()
        .satisfies(search -> assertThat(search.passed()).isEqualTo(at(10, 0, 1)));
    assertThat(job.applyPlan().finding(Code.PARTITIONS_ADDED).numbers())
        .containsEntry("waiting", 40L);
  }

  @Test
  void offsetsForTheFirstPartitionsDoNotReplayAnIdleOne() {
    Job job =
        job(ReaderType.SPARK_SUBSCRIBE).assign(0, 1, 2, 3).open(at(10, 0, 1)).begin().checked();

    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(Code.STREAM_OK);
  }

  @Test
  void aJobThatHasPassedNothingInTheLogReadsAll() {
    commit(0, 0, 1, 2);

    assertThat(subscriber().plan()).containsExactly("REWIND 3@0");
    assertThat(timeSearches).isEmpty();
  }

  @Test
  void withoutTimestampsItIsLeftAloneAndNotCalledOk() {
    commit(10, 0, 1, 2);
    byTime.clear();

    Job job = subscriber();

    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(Code.CHECK_FAILED);
    assertThat(job.names(Code.CHECK_FAILED)).isEqualTo("{3=[0 to 99]}");
  }

  @Test
  void underNoneNothingIsSearched() {
    commit(10, 0, 1, 2);

    assertThat(subscriberUnder("none").plan()).isEmpty();
    assertThat(timeSearches).isEmpty();
  }

  @Test
  void byDurationSkipsAndItsOwnStartBoundsTheSearch() {
    commit(10, 0, 1, 2);
    byTime.put(3, 0L);

    assertThat(subscriberUnder("by_duration:PT1M").plan()).containsExactly("REWIND 3@0");
    assertThat(timeSearches.get(0).time()).isEqualTo(now - 60_000);
  }

  @Test
  void aReaderThatStandsBeforeThatRecordIsNotMovedOn() {
    commit(10, 0, 1, 2);
    byTime.put(3, 60L);

    assertThat(
            job(ReaderType.PLAIN_SUBSCRIBE)
                .subscribe()
                .get(0, 1, 2, 3)
                .standAt(at(50, 3))
                .checked()
                .plan())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "40, 0"})
  void aTopicThatBecomesVisibleIsReadWholeOnlyIfItHasNoOlderRecord(long firstRecent, int moves) {
    counts.put("others", 1);
    byTime.put(0, firstRecent);
    Job job =
        job(ReaderType.PLAIN_SUBSCRIBE)
            .with(spec -> spec.matching(Pattern.compile("o.*")))
            .tell(new Assigned(List.of(), Map.of("others", 1)))
            .begin();

    assertThat(job.get(0).checked().plan()).hasSize(moves);
    assertThat(timeSearches.get(0).time()).isEqualTo(BEGINNING);
  }

  @Test
  void reportModeCountsOnlyTheLaterRecords() {
    set("mode", "report");
    commit(10, 0, 1, 2);
    byTime.put(3, 60L);

    assertThat(subscriber().finding(Code.PARTITIONS_UNREAD).numbers())
        .containsEntry("waiting", 40L);
  }

  private Job subscriberUnder(String reset) {
    return job(ReaderType.PLAIN_SUBSCRIBE)
        .with("auto.offset.reset", reset)
        .subscribe()
        .get(0, 1, 2, 3)
        .checked();
  }
}
