package dev.rollcall.core.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Partition;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CatchUpLimiterTest {
  private static final Partition NEW = new Partition("orders", 2);

  @Test
  void aBatchGetsTheRateOnTopOfTheInflow() {
    CatchUpLimiter pace = new CatchUpLimiter();

    assertThat(pace.limit(NEW, 0, 1_000_000, 10_000, 500)).isEqualTo(5_000);
    assertThat(pace.limit(NEW, 5_000, 1_000_300, 10_000, 500)).isEqualTo(10_300);
    assertThat(pace.ends()).isEqualTo(Map.of(NEW, 1_000_300L));
  }

  @Test
  void rateZeroIsNoLimitAndATinyRateStillMoves() {
    assertThat(new CatchUpLimiter().limit(NEW, 0, 1_000_000, 0, 500)).isEqualTo(1_000_000);
    assertThat(new CatchUpLimiter().limit(NEW, 7, 1_000_000, 1, 100)).isEqualTo(8);
  }

  @Test
  void aPartitionThatCaughtUpIsForgotten() {
    CatchUpLimiter pace = new CatchUpLimiter();
    pace.limit(NEW, 0, 10, 1, 1_000);

    pace.keepOnly(Set.of());

    assertThat(pace.ends()).isEmpty();
  }

  @Property(seed = "6", tries = 200)
  void catchesUpInBacklogOverRateBatchesWhateverTheInflow(
      @ForAll @LongRange(min = 1, max = 5_000) long backlog,
      @ForAll @LongRange(min = 10, max = 500) long rate,
      @ForAll @LongRange(max = 100_000) long inflow) {
    CatchUpLimiter pace = new CatchUpLimiter();
    long end = backlog;
    long position = pace.limit(NEW, 0, end, rate, 1_000);
    int batches = 1;
    for (; position < end; batches++) {
      end += inflow;
      long next = pace.limit(NEW, position, end, rate, 1_000);
      assertThat(next).isGreaterThan(position).isLessThanOrEqualTo(end);
      position = next;
    }

    assertThat(batches).isEqualTo((backlog + rate - 1) / rate);
  }
}
