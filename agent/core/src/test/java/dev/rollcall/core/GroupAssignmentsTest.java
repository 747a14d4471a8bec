package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a group that commits nothing, only a new partition's first reader is sent to its start. */
class GroupAssignmentsTest extends CoreFixture {
  @Test
  void theFirstAssignmentAfterTheGrowthIsSentBack() {
    assertThat(give(grown(), 6, 4).plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void aPartitionThatComesAtSecondHandIsOnlyReported() {
    Job job = give(give(grown(), 6), 6, 5);
    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("rebalance");
  }

  @Test
  void aHigherNumberShowsThatTheLowerOnesWereSharedOut() {
    Job job = grown().get(5).get(4).checked();
    assertThat(job.plan()).containsExactly("REWIND 5@0");
  }

  @Test
  void aGroupThatCommitsShowsByItsCommitsWhatWasRead() {
    commit(10, 0);
    assertThat(give(give(grown(), 6), 6, 5).plan()).containsExactly("REWIND 5@0");
  }

  @Test
  void aJobThatWouldFailThereIsLeftAlone() {
    Job job = job(PLAIN_SUBSCRIBE).with("auto.offset.reset", "none").subscribe().get(0).checked();
    growTo(6);
    give(give(job, 6), 6, 5);
    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void aMemberThatJoinsCannotKnowWhatItsGroupHasRead() {
    Job job = job(PLAIN_SUBSCRIBE).subscribe().checked();
    growTo(6);
    assertThat(give(job, 6, 5).plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("rebalance");
  }

  @Test
  void oneThatIsLostUnreadAndComesStraightBackIsStillFirst() {
    Job job = give(grown(), 6, 4).applyPlan().lose(4);
    assertThat(give(job, 6, 4).plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void oneThatWasReadIsNotSentBackAgain() {
    Job job = give(grown(), 6, 4).applyPlan().readFrom(at(0, 4)).lose(4);
    assertThat(give(job, 6, 4).plan()).isEmpty();
  }

  @Test
  void oneThatAnotherMemberHadMeanwhileIsNotSentBackAgain() {
    Job job = give(grown(), 6, 4).applyPlan().lose(4);
    assertThat(give(give(job, 6), 6, 4).plan()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1000, false", "1001, true"})
  void onlyAPromptAnswerShowsWhatTheGroupSharedOut(long delay, boolean sentBack) {
    Job job = grown().get(4);
    stall(delay);
    job.checked().applyPlan();
    assertThat(job.get(5).checked().plan().contains("REWIND 5@0")).isEqualTo(sentBack);
  }

  @ParameterizedTest
  @CsvSource({"consumer, 2, true", "consumer, 3, false", "classic, 3, true"})
  void brokersThatAssignHaveSharedItOutAfterAWhile(String protocol, int checks, boolean sentBack) {
    Job job = job(PLAIN_SUBSCRIBE).with("group.protocol", protocol).subscribe().get(0).checked();
    growTo(6);
    pass(checks * INTERVAL);
    assertThat(give(job, 6, 5).plan().contains("REWIND 5@0")).isEqualTo(sentBack);
  }

  private Job grown() {
    Job job = subscriber();
    growTo(6);
    return job;
  }

  /** A rebalance, at which the job's client knows the topic by this size. */
  private static Job give(Job job, int size, int... numbers) {
    return job.tell(new Assigned(partitions(numbers), Map.of(TOPIC, size)))
        .open(Map.of())
        .checked();
  }
}
