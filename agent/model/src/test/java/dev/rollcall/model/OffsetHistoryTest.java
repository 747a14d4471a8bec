package dev.rollcall.model;

import static dev.rollcall.model.OffsetOutcome.PROCESSED;
import static dev.rollcall.model.OffsetOutcome.SKIPPED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OffsetHistoryTest {
  @Property(seed = "1", tries = 300)
  void runsAreJoinedInAnyOrderAndWhatOneProcessedIsNotSkipped(@ForAll long seed) {
    Random random = new Random(seed);
    OffsetHistory one = any(random);
    OffsetHistory other = any(random);

    OffsetHistory both = one.plus(other);

    assertThat(both).isEqualTo(other.plus(one)).isEqualTo(both.plus(other));
    Ranges processed = one.of(PROCESSED, 0).plus(other.of(PROCESSED, 0));
    assertThat(both.of(PROCESSED, 0)).isEqualTo(processed);
    assertThat(both.of(SKIPPED, 0))
        .isEqualTo(one.of(SKIPPED, 0).plus(other.of(SKIPPED, 0)).minus(processed));
  }

  @Test
  void aCutOrANewTopicOutranksWhatOtherRunsRemember() {
    OffsetHistory cut = upTo(50);
    cut.cut(0, new LogCut(25, 1));

    assertThat(upTo(50).plus(cut).of(PROCESSED)).hasToString("{0=[0 to 24]}");
    assertThat(upTo(50).plus(upTo(5).recreations(1)).of(PROCESSED)).hasToString("{0=[0 to 4]}");
  }

  @Test
  void aSkipThatALaterRunHasFoundDoubtfulIsNotBroughtBack() {
    OffsetHistory failed = upTo(10);
    failed.of(SKIPPED).add(0, new OffsetRange(10, 20));
    OffsetHistory later = upTo(10);
    later.of(OffsetOutcome.DOUBTED).add(0, new OffsetRange(10, 30));

    assertThat(failed.plus(later).of(SKIPPED).isEmpty()).isTrue();
  }

  @Test
  void aReaderSpeaksOnlyForThePartitionsThatItStandsIn() {
    OffsetHistory all = upTo(50);
    all.of(PROCESSED).add(1, new OffsetRange(0, 9));

    OffsetHistory rewound = all.withChange(all, upTo(20));

    assertThat(rewound.of(PROCESSED)).hasToString("{0=[0 to 19], 1=[0 to 8]}");
    assertThat(rewound.positions()).containsEntry(0, Position.finalAt(20));
  }

  private static OffsetHistory upTo(long offset) {
    OffsetHistory history = new OffsetHistory();
    history.of(PROCESSED).add(0, new OffsetRange(0, offset));
    history.positions().put(0, Position.finalAt(offset));
    return history;
  }

  private static OffsetHistory any(Random random) {
    OffsetHistory history = new OffsetHistory().keepsOffsets(random.nextBoolean());
    for (OffsetOutcome outcome : List.of(PROCESSED, SKIPPED, PROCESSED)) {
      long from = random.nextInt(50);
      history.of(outcome).add(0, new OffsetRange(from, from + random.nextInt(20)));
    }
    long at = random.nextInt(3);
    history
        .positions()
        .put(0, new Position(at, at + 1, at + 1 + random.nextInt(3), random.nextBoolean()));
    return history;
  }
}
