package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.StoredWhileOpening;
import dev.rollcall.model.findings.Code;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** New partitions that change hands in a group before their start is safe. */
class RebalancesTest extends CoreFixture {
  @Test
  void aGroupThatCommitsNothingReadsNoNewPartitionTwice() {
    Job job = afterGrowth().checked().applyPlan().readFrom(at(0, 4)).lose(4).get(4).checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("rebalance");
  }

  @Test
  void aPartitionThatComesStraightBackUnreadIsStillSentBack() {
    assertThat(afterGrowth().checked().lose(4).get(4).checked().plan())
        .containsExactly("REWIND 4@0");
  }

  @Test
  void aPartitionThatWasWithAnotherMemberIsLeftToTheGroup() {
    Job job = afterGrowth().checked().lose(4).get().get(4).checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("rebalance");
  }

  @Test
  void aGroupThatCommitsShowsThatNobodyReadANewPartition() {
    commit(10, 0);
    assertThat(afterGrowth().checked().lose(4).get().get(4).checked().plan())
        .containsExactly("REWIND 4@0");
  }

  @Test
  void aPromptAnswerShowsWhatWentToOtherMembers() {
    Job job = subscriber();
    growTo(5);
    job.lose(0).get(0);
    stall(1_000);
    assertThat(job.checked().get(4).checked().doubts()).containsExactly("rebalance");
  }

  @Test
  void aSlowAnswerDoesNotShowWhatWentToOtherMembers() {
    Job job = subscriber();
    job.lose(0).get(0);
    stall(1_001);
    growTo(5);
    assertThat(job.checked().get(4).checked().plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void aMemberThatJoinsLeavesNewPartitionsToAGroupWithoutCommits() {
    Job job = job(PLAIN_SUBSCRIBE).subscribe().checked();
    growTo(5);
    assertThat(job.get(4).checked().plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("rebalance");
  }

  @Test
  void aPartitionThatWasReadAndLostBeforeTheAnswerIsReported() {
    Job job = afterGrowth().goOn().readFrom(at(90, 4)).lose(4).checked();
    assertThat(job.doubts()).containsExactly("start");
  }

  @Test
  void aPartitionThatWasCommittedAndLostBeforeTheAnswerIsReported() {
    Job job = afterGrowth().goOn().lose(4);
    answerOnce();
    commit(100, 4);
    assertThat(job.checked().doubts()).containsExactly("start");
  }

  @Test
  void aPartitionThatWasLostWithNoTraceIsNotReported() {
    assertThat(afterGrowth().goOn().lose(4).checked().doubts()).isEmpty();
  }

  @Test
  void aPartitionThatWasLostAfterItWasReadFromItsStartIsNotReported() {
    assertThat(afterGrowth().goOn().readFrom(at(0, 4)).lose(4).checked().doubts()).isEmpty();
  }

  @Test
  void oldPartitionsThatWereLostBeforeTheAnswerAreNotReported() {
    Job job = job(PLAIN_SUBSCRIBE).subscribe().get(0, 1, 2, 3).goOn().readFrom(at(90, 3)).lose(3);
    assertThat(job.checked().doubts()).isEmpty();
  }

  @Test
  void aPartitionThatIsLostWhileItMakesUpForALateEntryIsReported() {
    assertThat(afterGrowth().goOn().checked().applyPlan().lose(4).doubts())
        .containsExactly("start");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRewoundPartitionThatIsLostUnreadIsInDoubtIfTheListenerStoredItsEnd(boolean stored) {
    commit(10, 0, 1, 2, 3);
    Job job = subscriber();
    growTo(5);
    job.assign(4).checked();
    if (stored) {
      job.tell(new StoredWhileOpening());
    }

    job.open(Map.of()).checked().applyPlan().lose(4).checked();

    assertThat(job.doubts().contains("start")).isEqualTo(stored);
  }

  @Test
  void aPartitionThatIsLostTwiceUnjudgedIsNamedFromItsFirstEntry() {
    Job job = afterGrowth().goOn().readFrom(at(90, 4)).lose(4);

    job.get(4).goOn().readFrom(at(95, 4)).lose(4).close();

    assertThat(job.names(Code.CHECK_FAILED)).isEqualTo("{4=[0 to 89]}");
  }
}
