package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.TopicLayout;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class LedgerRulesTest {
  private static final LedgerEntry ENTRY =
      new LedgerEntry(3, "id", Map.of(0, 25L, 1, 25L), Map.of(2, 30L), Set.of(), 0, 0);

  private static String whyRecreated(int count, String id, long ownEnd, long addedEnd) {
    Map<Integer, Bounds> bounds =
        Map.of(0, new Bounds(0, ownEnd), 1, new Bounds(0, ownEnd), 2, new Bounds(0, addedEnd));
    return LedgerRules.whyRecreated(ENTRY, new TopicLayout(count, id), bounds);
  }

  @Test
  void theSameTopicKeepsItsEntry() {
    assertThat(whyRecreated(3, "id", 25, 30)).isNull();
    assertThat(whyRecreated(8, null, 99, 99)).isNull();
  }

  @Test
  void onlyAnotherIdOrLogsThatAllEndTooEarlyShowANewTopic() {
    assertThat(whyRecreated(3, "other", 99, 99)).contains("another id");
    assertThat(whyRecreated(3, null, 24, 29)).contains("each of its logs");
    assertThat(whyRecreated(3, "id", 24, 29)).isNull();
    assertThat(whyRecreated(2, "id", 99, 99)).isNull();
    assertThat(whyRecreated(3, null, 24, 99)).isNull();
  }

  @Test
  void aJobThatMovedOnOrGivesNoOffsetsKeepsIt() {
    assertThat(LedgerRules.whyOutdated(ENTRY, Map.of(0, 25L, 1, 90L, 2, 0L), null)).isNull();
    assertThat(LedgerRules.whyOutdated(ENTRY, Map.of(0, -1L, 1, -1L), null)).isNull();
  }

  @Property(seed = "8")
  void anySplitOrRewindOutdatesIt(
      @ForAll @IntRange(max = 1) int partition, @ForAll @LongRange(max = 24) long offset) {
    assertThat(LedgerRules.whyOutdated(ENTRY, Map.of(partition, 25L), null)).contains("split");
    assertThat(LedgerRules.whyOutdated(ENTRY, Map.of(partition, offset, 1 - partition, 99L), null))
        .contains("rewound");
  }
}
