package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Sought;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What one answer suggests, and a later fact takes back. */
class SecondLooksTest extends CoreFixture {
  @Test
  void theJobsOwnMetadataAloneDoesNotMakeANamedTopicNew() {
    Job job = job(ReaderType.PLAIN_SUBSCRIBE).subscribe();
    job.tell(new Assigned(List.of(), Map.of("other", 1)));
    stall(5_000);
    assertThat(job.checked().get(0).checked().plan()).isEmpty();
  }

  @Test
  void anExpiredStartIsNotMovedOnceTheJobHasSought() {
    Job job = withExpiredStart().tell(new Sought(partition(0)));
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void anExpiredStartIsNotMovedOnceTheConsumerStandsInTheLog() {
    Job job = withExpiredStart();
    assertThat(job.standAt(at(39, 0)).plan()).containsExactly("SKIP 0@40");
    assertThat(job.standAt(at(40, 0)).plan()).isEmpty();
  }

  @Test
  void whatAnEarlierRunProcessedHasNotExpiredUnread() {
    ledger.entry = new LedgerEntry(4, "first", Map.of(), Map.of(3, 30L), Set.of(), 0, 0);
    logs.put(3, new Bounds(40, 100));
    assertThat(widened().gauge(Gauge.EXPIRED)).isEqualTo(10);
  }

  private Job withExpiredStart() {
    set("expired", "skip");
    logs.put(0, new Bounds(40, 100));
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).checked();
    assertThat(job.plan()).containsExactly("SKIP 0@40");
    return job;
  }

  @Test
  void theLedgersCountStaysBehindUntilTheCommitsAreKnown() {
    ledger.entry = new LedgerEntry(2, "first", Map.of(), Map.of(), Set.of(), 0, 0);
    commitFailure = "the coordinator is moving";
    job(ReaderType.PLAIN_SUBSCRIBE).subscribe().checked();
    assertThat(saved().count()).isEqualTo(2);
  }

  @Test
  void aPartitionThatWasSentBackInTimeIsLostWithoutDoubt() {
    commit(10, 0, 1, 2, 3);
    Job job = subscriber();
    growTo(5);
    job.assign(4).checked().goOn().open(Map.of()).applyPlan().goOn().lose(4).checked();
    assertThat(job.doubts()).isEmpty();
  }
}
