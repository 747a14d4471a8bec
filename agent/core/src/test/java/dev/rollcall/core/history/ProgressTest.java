package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.step.Reason;
import dev.rollcall.model.LedgerEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static final Map<Integer, Long> STALE = Map.of(0, 5L, 1, 5L);
  private static final Map<Integer, Long> ALL = Map.of(0, 9L, 1, 9L, 2, 7L);

  private static Progress start(
      LedgerEntry earlier, Map<Integer, Long> supplied, boolean recovered) {
    Progress progress = new Progress();
    if (earlier != null) {
      progress.recall(earlier, supplied.keySet(), recovered);
    }
    progress.saw(3, "id", supplied, recovered);
    return progress;
  }

  private static Progress startAndAdd(LedgerEntry earlier) {
    Progress progress = start(earlier, STALE, false);
    progress.add(Set.of(2), Reason.GREW_AT_END, true);
    return progress;
  }

  private static LedgerEntry afterAGoodRun() {
    Progress progress = startAndAdd(null);
    progress.processed(ALL);
    return progress.entry();
  }

  @Test
  void anAddedPartitionHasNoOffsetUntilABatchSucceeds() {
    Progress progress = startAndAdd(null);

    assertThat(progress.entry().added()).isNotEmpty();
    assertThat(start(progress.entry(), STALE, false).earlierOffset(2)).isNull();
    assertThat(afterAGoodRun())
        .isEqualTo(
            new LedgerEntry(3, "id", Map.of(0, 9L, 1, 9L), Map.of(2, 7L), Set.of(), 0, 0)
                .withAddedByDefault(true));
  }

  @Test
  void aStoreThatDropsThePartitionResumesAndKeepsTheOffsetEvenIfItDiesAtOnce() {
    Progress second = startAndAdd(afterAGoodRun());

    assertThat(second.earlierOffset(2)).isEqualTo(7);

    assertThat(second.entry().added()).isEqualTo(Map.of(2, 7L));
    assertThat(second.entry().failedStarts()).isZero();
  }

  @Test
  void aStoreThatKeepsThePartitionMakesItTheJobsOwn() {
    Progress second = start(afterAGoodRun(), ALL, false);

    assertThat(second.entry().own()).isEqualTo(ALL);
    assertThat(second.entry().added()).isEmpty();
  }

  @Test
  void aRecoveryNeverResumesAndItsCheckpointSaysNothingOfTheStore() {
    assertThat(start(afterAGoodRun(), STALE, true).earlierOffset(2)).isNull();
    assertThat(start(afterAGoodRun(), STALE, true).entry().own()).isEqualTo(STALE);

    LedgerEntry entry = start(afterAGoodRun(), ALL, true).entry();
    assertThat(entry.own()).containsOnlyKeys(0, 1);
    assertThat(entry.added()).isEqualTo(Map.of(2, 7L));
  }

  @Test
  void aLaterLookDoesNotSetTheOffsetsBack() {
    Progress progress = startAndAdd(null);
    progress.processed(ALL);

    progress.saw(3, "id", STALE, false);

    assertThat(progress.entry()).isEqualTo(afterAGoodRun());
  }

  @Test
  void whatTheJobListsIsRememberedAndWhatACheckpointListsIsNot() {
    assertThat(start(start(null, ALL, false).entry(), STALE, false).wasListed(2)).isTrue();
    assertThat(start(start(null, ALL, true).entry(), STALE, false).wasListed(2)).isFalse();
    assertThat(start(afterAGoodRun(), STALE, false).wasListed(2)).isFalse();
  }

  @Test
  void startsThatDieAreCountedOnceEachAndASuccessClearsThem() {
    Progress first = startAndAdd(null);
    first.failed(ALL.keySet());
    Progress second = startAndAdd(first.entry());
    Progress third = startAndAdd(second.entry());
    assertThat(List.of(second.failedBefore(), third.failedBefore())).containsExactly(1, 2);

    third.processed(STALE);
    assertThat(third.failedBefore()).isEqualTo(2);

    third.processed(ALL);
    third.failed(ALL.keySet());
    assertThat(third.failedBefore()).isZero();
    assertThat(third.entry().failedStarts()).isZero();
  }

  @Test
  void aPartitionThatWorkedBeforeCountsOnlyIfItsBatchIsSeenToFail() {
    Progress again = startAndAdd(afterAGoodRun());
    again.failed(ALL.keySet());
    assertThat(again.entry().failedStarts()).isEqualTo(1);

    Progress empty = start(null, STALE, false);
    empty.add(Set.of(2), Reason.NAMED, false);
    assertThat(empty.entry().failedStarts()).isZero();
  }

  @Test
  void theCountStaysWhileTheJobRunsWithoutThemAndGoesIfTheyWereNotTheCause() {
    LedgerEntry twice = startAndAdd(startAndAdd(null).entry()).entry();

    Progress runs = start(twice, STALE, false);
    runs.processed(STALE);
    runs.failed(STALE.keySet());
    runs.suppliesAll();
    assertThat(runs.entry().failedStarts()).isEqualTo(2);

    Progress failsAnyway = start(twice, STALE, false);
    failsAnyway.failed(STALE.keySet());
    assertThat(failsAnyway.entry().failedStarts()).isZero();

    Progress mended = start(twice, ALL, false);
    mended.suppliesAll();
    assertThat(mended.entry().failedStarts()).isZero();
  }

  @Test
  void remembersWhatIsBehindAndTheLargestRecord() {
    Progress progress = start(null, ALL, false);
    progress.beginCatchUp(Set.of(1, 2));
    progress.endCatchUp(Set.of(1));
    progress.needsFetchSize(9);
    progress.needsFetchSize(4);

    assertThat(progress.entry().catchingUp()).containsExactly(2);
    assertThat(progress.recordSize()).isEqualTo(progress.entry().recordSize()).isEqualTo(9);
  }
}
