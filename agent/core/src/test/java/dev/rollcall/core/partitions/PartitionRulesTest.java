package dev.rollcall.core.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Reason;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PartitionRulesTest {
  private static final Settings NONE = Settings.defaults();
  private static final Settings NAMED = new Settings(Map.of("topics", "ord*"));

  private static TopicAssignment assignment(ReaderType readerType, Integer... held) {
    return new TopicAssignment("orders", readerType, 4, Set.of(held)).own(Set.of(held));
  }

  @Test
  void nothingIsMissingFromAnExcludedTopicAnEmptyAssignmentOrASubscription() {
    Settings excluded = new Settings(Map.of("exclude", "orders", "topics", "orders"));

    assertThat(PartitionRules.missing(assignment(ReaderType.SPARK_ASSIGN, 0), excluded)).isEmpty();
    assertThat(PartitionRules.missing(assignment(ReaderType.PLAIN_ASSIGN), NAMED)).isEmpty();
    assertThat(List.of(ReaderType.PLAIN_SUBSCRIBE, ReaderType.SPARK_SUBSCRIBE, ReaderType.RECEIVER))
        .allMatch(
            readerType -> PartitionRules.missing(assignment(readerType, 0), NAMED).count() == 0);
  }

  @Test
  void theFirstRowThatFitsDecides() {
    TopicAssignment sharded = assignment(ReaderType.SPARK_ASSIGN, 2, 3);
    assertThat(PartitionRules.judge(sharded, NONE)).isEqualTo(Reason.LOOKS_SHARDED);

    assertThat(PartitionRules.judge(sharded.gapsWouldFail(true), NONE)).isEqualTo(Reason.COMPACTED);
    assertThat(PartitionRules.judge(sharded, NAMED)).isEqualTo(Reason.NAMED);

    assertThat(PartitionRules.judge(assignment(ReaderType.SPARK_ASSIGN, 0, 1), NONE))
        .isEqualTo(Reason.GREW_AT_END);
    assertThat(PartitionRules.judge(assignment(ReaderType.SPARK_ASSIGN, 0, 2), NONE))
        .isEqualTo(Reason.LOOKS_SHARDED);
    assertThat(PartitionRules.judge(assignment(ReaderType.PLAIN_ASSIGN, 0, 1), NONE))
        .isEqualTo(Reason.ASSIGNED_BY_HAND);
    assertThat(PartitionRules.judge(assignment(ReaderType.FIXED, 0, 1), NAMED))
        .isEqualTo(Reason.UNCHANGEABLE);
  }

  @Test
  void twoFailedStartsEndTheRepairUnlessTheTopicIsNamed() {
    TopicAssignment stale = assignment(ReaderType.SPARK_ASSIGN, 0, 1);

    assertThat(PartitionRules.judge(stale.failedStarts(1), NONE)).isEqualTo(Reason.GREW_AT_END);
    assertThat(PartitionRules.judge(stale.failedStarts(2), NONE)).isEqualTo(Reason.CRASH_LOOP);
    assertThat(PartitionRules.judge(stale, NAMED)).isEqualTo(Reason.NAMED);
    assertThat(PartitionRules.judge(assignment(ReaderType.SPARK_ASSIGN, 3).failedStarts(2), NONE))
        .isEqualTo(Reason.LOOKS_SHARDED);
  }

  @Test
  void aLateStartIsMendedUnlessGapsWouldFailOrTheReaderIsOutOfReach() {
    TopicAssignment listed = assignment(ReaderType.SPARK_SUBSCRIBE, 0, 1, 2, 3);

    assertThat(PartitionRules.judgeLate(listed, NONE)).isEqualTo(Reason.STARTS_AT_END);
    assertThat(PartitionRules.judgeLate(listed.gapsWouldFail(true), NONE))
        .isEqualTo(Reason.COMPACTED);
    assertThat(PartitionRules.judgeLate(listed, NAMED)).isEqualTo(Reason.STARTS_AT_END);
    assertThat(PartitionRules.judgeLate(assignment(ReaderType.RECEIVER), NAMED))
        .isEqualTo(Reason.UNCHANGEABLE);
  }

  @ParameterizedTest
  @EnumSource(names = {"ONCE_LISTED", "GROUP_COMMITS", "RAN_ON"})
  void evidenceStopsTheDefaultAndOnlyTheNamedTopicOverrulesAllOfIt(Reason evidence) {

    TopicAssignment stale = assignment(ReaderType.SPARK_ASSIGN, 0, 1).evidence(evidence);
    Settings share = new Settings(Map.of("share", "orders:0-3"));

    assertThat(PartitionRules.judge(stale, NONE)).isEqualTo(evidence);
    assertThat(PartitionRules.judge(stale, share).adds()).isEqualTo(evidence != Reason.RAN_ON);
    assertThat(PartitionRules.judge(stale, NAMED)).isEqualTo(Reason.NAMED);
  }

  @Test
  void aStoreThatHasARowForOnlyTheLaterAddedPartitionIsNoShard() {
    TopicAssignment holed = assignment(ReaderType.SPARK_ASSIGN, 0, 1, 3);

    assertThat(PartitionRules.judge(holed, NONE)).isEqualTo(Reason.LOOKS_SHARDED);
    assertThat(PartitionRules.judge(holed.addedByDefault(Set.of(2)), NONE))
        .isEqualTo(Reason.GREW_AT_END);
  }

  @Property(seed = "3")
  void heldAndMissingMakeUpTheTopicAndNeverOverlap(
      @ForAll @Size(min = 1) Set<@IntRange(max = 15) Integer> held,
      @ForAll @IntRange(min = 16, max = 40) int count) {
    Set<Integer> missing =
        PartitionRules.missing(new TopicAssignment("t", ReaderType.PLAIN_ASSIGN, count, held), NONE)
            .boxed()
            .collect(Collectors.toSet());

    assertThat(missing)
        .noneMatch(held::contains)
        .allMatch(p -> p < count)
        .hasSize(count - held.size());
  }

  @Property(seed = "4")
  void withoutEvidenceOnlyASparkPrefixIsWidened(
      @ForAll @Size(min = 1) Set<@IntRange(max = 3) Integer> held, @ForAll ReaderType readerType) {
    boolean prefix = Collections.max(held) == held.size() - 1;
    boolean spark =
        Set.of(ReaderType.SPARK_ASSIGN, ReaderType.SPARK_SUBSCRIBE, ReaderType.QUERY_SUBSCRIBE)
            .contains(readerType);

    assertThat(
            PartitionRules.judge(new TopicAssignment("t", readerType, 9, held).own(held), NONE)
                .adds())
        .isEqualTo(prefix && spark);
  }
}
