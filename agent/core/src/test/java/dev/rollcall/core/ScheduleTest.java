package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.GapSupport;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the cluster is asked. */
class ScheduleTest extends CoreFixture {
  @ParameterizedTest
  @CsvSource({"0, 30000, 60000", "0.5, 22500, 45000", "0.9, 16500, 33000"})
  void jobsThatStartTogetherDriftApartAndNoneLooksLate(double drawn, long second, long third) {
    chance = drawn;
    stream(0, 1, 2, 3);
    pass(third + INTERVAL);
    assertThat(askedAt).containsExactly(0L, second, third, third + INTERVAL);
  }

  @Test
  void aHealthyJobIsCheckedOnceAnInterval() {
    stream(0, 1, 2, 3);
    pass(2 * INTERVAL);
    assertThat(askedAt).containsExactly(0L, INTERVAL, 2 * INTERVAL);
    assertThat(logStartRefreshes).isEmpty();
  }

  @Test
  void aReaderThatOnlyLooksUpOffsetsIsNeverChecked() {
    job(PLAIN_ASSIGN).get(0);
    pass(INTERVAL);
    assertThat(requests).isEmpty();
  }

  @Test
  void aConnectionHasOneQuestionOutAtATime() {
    job(SPARK_ASSIGN).start(at(10, 0, 1)).close();
    job(SPARK_ASSIGN).start(at(10, 2, 3));
    stall(2 * INTERVAL);
    assertThat(requests).hasSize(1);
    assertThat(core.wakeAt()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void failuresAreRetriedEverMoreSlowly() {
    set("discovery.interval", "0");
    clusterFailure = "down";
    stream(0, 1, 2, 3);
    pass(200_000);
    assertThat(askedAt).startsWith(0L, 500L, 1_250L, 2_375L);
    assertThat(askedAt.get(askedAt.size() - 1) - askedAt.get(askedAt.size() - 2)).isEqualTo(30_000);
  }

  @Test
  void changesThatNobodyWaitsForPileUpIntoOneCheck() {
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1)).checked();
    job.assign(2).open(at(10, 2)).assign(3).open(at(10, 3));
    pass(5_000);
    assertThat(askedAt).containsExactly(0L, 1_000L);
  }

  @Test
  void aSubscriberIsCheckedAtOnceAfterARebalance() {
    subscriber().lose(0).get(0);
    assertThat(askedAt).endsWith(0L);
    assertThat(requests).hasSize(3);
  }

  @Test
  void aBacklogIsWatchedByBoundsAloneUntilItIsRead() {
    Job job = stream(0, 1, 2).applyPlan();
    requests.clear();

    pass(1_000);
    assertThat(logStartRefreshes).hasSize(4).containsOnly(Set.of(partition(3)));
    assertThat(requests).isEmpty();
    job.catchUp(3);
    pass(1_000);
    assertThat(logStartRefreshes).hasSize(4);
  }

  @Test
  void aBacklogIsWatchedTenTimesABatch() {
    job(SPARK_ASSIGN).with(spec -> spec.batches(10_000, GapSupport.ON, false)).start(at(10, 0));
    pass(10_000);
    assertThat(logStartRefreshes).hasSize(10);
  }

  @Test
  void aConsumersBacklogIsNotWatched() {
    set("topics", TOPIC);
    job(PLAIN_ASSIGN).start(at(10, 0)).checked().applyPlan();
    pass(1_000);
    assertThat(logStartRefreshes).isEmpty();
  }

  @Test
  void nothingIsAskedInOffMode() {
    set("mode", "off");
    Job job = stream(0, 1);
    assertThat(requests).isEmpty();
    assertThat(job.waits()).isFalse();
  }

  @Test
  void nothingIsDueAfterTheLastReaderHasClosed() {
    stream(0, 1, 2, 3).close();
    assertThat(core.wakeAt()).isEqualTo(Long.MAX_VALUE);
  }
}
