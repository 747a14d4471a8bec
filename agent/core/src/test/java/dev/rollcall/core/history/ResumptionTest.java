package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Boundary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ResumptionTest {
  /** Each batch moves the job's own offset and the added one by 0 to 2. */
  @Property(seed = "15", tries = 500)
  void noBackupOfTheStoreIsResumedBeyondItsOwnOutput(
      @ForAll @Size(max = 60) List<@IntRange(max = 8) Integer> batches, @ForAll boolean ended) {
    List<Boundary> backups = new ArrayList<>(List.of(at(0, 0)));
    Boundaries ledger = Boundaries.NONE.plus(at(0, 0)).withEnded(ended).withStoreDrops(true);
    long own = 0;
    long added = 0;
    for (int batch : batches) {
      own += batch / 3;
      added += batch % 3;
      backups.add(at(own, added));
      ledger = batch / 3 > 0 ? ledger.plus(at(own, added)) : ledger;
    }

    for (Boundary backup : backups) {
      Resumption resumption = Resumption.of(ledger, backup.own());
      assertThat(resumption.offsets().getOrDefault(1, 0L))
          .isLessThanOrEqualTo(backup.added().get(1));
      assertThat(resumption.match()).isIn(Resumption.Match.EQUAL, Resumption.Match.BETWEEN);
    }
    assertThat(Resumption.of(ledger, Map.of(0, own)).match()).isEqualTo(Resumption.Match.EQUAL);
  }

  @Test
  void offsetsThatAreAboveInOnePartitionAndBelowInAnotherLieBetween() {
    Boundaries ledger =
        Boundaries.NONE
            .plus(new Boundary(Map.of(0, 5L, 2, 5L), Map.of(1, 7L)))
            .plus(new Boundary(Map.of(0, 9L, 2, 9L), Map.of(1, 8L)))
            .withEnded(true);

    assertThat(Resumption.of(ledger, Map.of(0, 20L, 2, 6L)))
        .isEqualTo(new Resumption(Resumption.Match.BETWEEN, Map.of(1, 7L)));
  }

  @Test
  void offsetsAboveTheLastBoundaryAfterAKillResumeOnlyWhereTheStoreIsKnownToDropPartitions() {
    Boundaries killed = Boundaries.NONE.plus(at(5, 7));

    assertThat(Resumption.of(killed, Map.of(0, 6L)))
        .isEqualTo(new Resumption(Resumption.Match.ABOVE_AFTER_KILL, Map.of()));
    assertThat(Resumption.of(killed.withStoreDrops(true), Map.of(0, 6L)))
        .isEqualTo(new Resumption(Resumption.Match.ABOVE_AFTER_KILL, Map.of(1, 7L)));
    assertThat(Resumption.of(killed.withEnded(true), Map.of(0, 6L)).match())
        .isEqualTo(Resumption.Match.ABOVE_AFTER_END);
  }

  private static Boundary at(long own, long added) {
    return new Boundary(Map.of(0, own), Map.of(1, added));
  }
}
