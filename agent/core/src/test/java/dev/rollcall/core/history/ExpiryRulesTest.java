package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class ExpiryRulesTest {
  private static PartitionState at(int partition, Long offset) {
    return new PartitionState(new Partition("orders", partition), offset, new Bounds(10, 50));
  }

  @Property(seed = "9")
  void anOffsetIsOutOfRangeOnlyOutsideTheLogsTwoEnds(@ForAll @LongRange(max = 60) long offset) {
    List<PartitionState> states = List.of(at(0, offset), at(1, null));

    assertThat(ExpiryRules.below(states)).hasSize(offset < 10 ? 1 : 0);
    assertThat(ExpiryRules.beyond(states)).hasSize(offset > 50 ? 1 : 0);
  }

  @Test
  void findingsGiveTheNumbers() {
    assertThat(ExpiryRules.belowStart("orders", List.of(at(1, 4L)), false).line())
        .contains("partition 1 is at 4 but starts at 10", "rollcall.expired=skip");
    assertThat(ExpiryRules.beyondEnd("orders", List.of(at(1, 70L)), false).line())
        .contains("partition 1 is at 70 but ends at 50", "never moves");
  }

  @Test
  void countsWhatExpiredAndClaimsNoMoreThanItKnows() {
    assertThat(ExpiryRules.recordsExpired("orders", List.of(at(0, 10L)), false, false)).isNull();
    assertThat(
            ExpiryRules.recordsExpired("orders", List.of(at(0, 9L), at(1, 20L)), true, false)
                .message())
        .isEqualTo(
            "1 offset in partition 0 of orders was deleted before the job read it. The job goes on from the log's start.");
    assertThat(
            ExpiryRules.recordsExpired("orders", List.of(at(0, 4L), at(1, null)), false, false)
                .message())
        .isEqualTo(
            "16 offsets in partitions 0-1 of orders were deleted before the job read them, as far as Rollcall knows.");
  }
}
