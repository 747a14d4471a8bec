package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.QUERY_ASSIGN;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.PassesExpired;
import dev.rollcall.core.ReaderEvent.Resumed;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueryEventsTest extends CoreFixture {
  @Test
  void aPartitionThatTheCheckpointHasIsNotAddedAgain() {
    set("topics", TOPIC);
    Job job = job(QUERY_ASSIGN).assign(0, 1, 2).open(at(10, 0, 1, 2));

    job.tell(new Resumed(at(40, 3))).begin().checked();

    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(job.gauge(Gauge.PARTITIONS_READ)).isEqualTo(4);
    assertThat(saved().added()).containsOnlyKeys(3);
  }

  @Test
  void expiredOffsetsThatAQueryPassesAreNamedOnce() {
    Job job = job(QUERY_ASSIGN).start(at(10, 0, 1, 2, 3)).checked();
    logs.put(0, new Bounds(25, 100));

    passExpired(passExpired(job));

    assertThat(job.names(RECORDS_EXPIRED)).isEqualTo("{0=[10 to 24]}");
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(15);
  }

  @Test
  void whatItHadProcessedIsNotLostByExpiring() {
    Job job = job(QUERY_ASSIGN).start(at(10, 0, 1, 2, 3)).checked().process(10, 25, 0);

    assertThat(passExpired(job).codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aPassedLossIsRecordedAtOnce() {
    Job job = job(QUERY_ASSIGN).start(at(10, 0, 1, 2, 3)).checked();

    assertThat(passExpired(job).status().snapshot.topics.get(0).account.expired)
        .hasToString("[[0, 10, 25]]");
  }

  private static Job passExpired(Job job) {
    return job.tell(new PassesExpired(Map.of(partition(0), new OffsetRange(10, 25))));
  }
}
