package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.findings.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever was out when an error struck is asked for again. */
class RequestsLostTest extends CoreFixture {
  /** The check's two parts, the look for gaps, the search for a large record and the ledger. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aStartGetsItsPlan(int answersBefore) {
    Job job =
        job(SPARK_ASSIGN)
            .withOldClient()
            .with("max.partition.fetch.bytes", "1000")
            .with(spec -> spec.batches(1_000, GapSupport.OFF, false))
            .start(at(10, 0, 1, 2));
    for (int i = 0; i < answersBefore; i++) {
      answerOnce();
    }

    loseRequests();

    assertThat(job.waits()).isTrue();
    assertThat(job.checked().plan()).containsExactly("ADD 3@0");
    assertThat(job.waits()).isFalse();
    assertThat(job.codes()).contains(Code.FETCH_TOO_SMALL);
  }

  @Test
  void aSearchByTimeIsMadeAgain() {
    set("ledger", "off");
    commit(10, 0, 1, 2);
    Job job = job(PLAIN_SUBSCRIBE).subscribe().get(0, 1, 2, 3);
    while (timeSearches.isEmpty()) {
      answerOnce();
    }

    loseRequests();

    assertThat(job.checked().waits()).isFalse();
    assertThat(timeSearches).hasSize(2);
  }

  @Test
  void aJobThatWasNotWaitingIsCheckedAgainWithoutAWait() {
    Job job = stream(0, 1, 2, 3);
    growTo(5);

    loseRequests();

    assertThat(job.waits()).isFalse();
    pass(1_000);
    assertThat(job.plan()).containsExactly("ADD 4@0");
  }
}
