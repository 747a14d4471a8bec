package dev.rollcall.core.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class StartOffsetTest {
  private static final Bounds LOG = new Bounds(10, 50);

  @Test
  void takesTheCommitThenTheLedgerThenTheLogsRealStart() {
    assertThat(StartOffset.choose(LOG, 20L, 30L, true).offset()).isEqualTo(20);
    assertThat(StartOffset.choose(LOG, null, 30L, true).offset()).isEqualTo(30);
    assertThat(StartOffset.choose(LOG, null, null, false).offset()).isEqualTo(10);
  }

  @Test
  void anOffsetAtEitherEndOfTheLogIsUsedAndOneBeyondItIsNot() {
    assertThat(StartOffset.choose(LOG, 50L, null, false).offset()).isEqualTo(50);
    assertThat(StartOffset.choose(LOG, null, 50L, false).offset()).isEqualTo(50);
    assertThat(StartOffset.choose(LOG, 10L, null, false).source())
        .isEqualTo(StartOffset.Source.COMMIT);
    assertThat(StartOffset.choose(LOG, 51L, 51L, false).offset()).isEqualTo(10);
  }

  @Test
  void anExpiredOffsetMovesUpAndIsRemembered() {
    StartOffset start = StartOffset.choose(LOG, null, 4L, false);

    assertThat(List.of(start.offset(), start.wanted(), start.waiting(), start.skipped()))
        .containsExactly(10L, 4L, 40L, 0L);
    assertThat(start.bounds()).isSameAs(LOG);
  }

  @Test
  void startingAtTheEndCountsWhatItSkips() {
    StartOffset start = StartOffset.choose(LOG, null, null, true);

    assertThat(List.of(start.offset(), start.waiting(), start.skipped()))
        .containsExactly(50L, 0L, 40L);
  }

  @Property(seed = "5")
  void neverLeavesTheLogAndNeverPassesAnUnreadRecord(
      @ForAll @LongRange(max = 20) long start,
      @ForAll @LongRange(max = 20) long length,
      @ForAll @LongRange(max = 50) long processed) {
    long offset =
        StartOffset.choose(new Bounds(start, start + length), null, processed, false).offset();

    assertThat(offset)
        .isBetween(start, start + length)
        .isLessThanOrEqualTo(Math.max(start, processed));
  }
}
