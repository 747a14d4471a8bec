package dev.rollcall.core.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PartitionFindingsTest {
  private static final TopicAssignment STALE =
      new TopicAssignment("orders", ReaderType.SPARK_ASSIGN, 4, Set.of(0, 1));

  private static Finding unread(TopicAssignment assignment, Reason why, long end) {
    Set<Integer> missing =
        PartitionRules.missing(assignment, Settings.defaults())
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    List<PartitionState> states = new ArrayList<>();
    IntStream.range(0, assignment.count)
        .forEach(
            p ->
                states.add(
                    new PartitionState(
                        new Partition("orders", p),
                        missing.contains(p) ? null : 0L,
                        new Bounds(0, end))));
    return PartitionFindings.unread(assignment, missing, why, states);
  }

  @Test
  void addedSaysWhereEachStartsAndWhatThatSkips() {
    Bounds log = new Bounds(0, 1_204_118);
    Map<Integer, StartOffset> starts =
        Map.of(
            2,
            StartOffset.choose(log, null, null, false),
            3,
            StartOffset.choose(log, null, null, true));

    assertThat(PartitionFindings.added(STALE, starts, Reason.GREW_AT_END, List.of()).line())
        .isEqualTo(
            "PARTITIONS_ADDED orders has 4 partitions, the job covers 2. Now reading partition 3 from"
                + " the end and partition 2 from the start (1,204,118 records waiting). That skips"
                + " 1,204,118 records. If another job reads them, set -Drollcall.share=orders:0-1.");
  }

  @Test
  void aGrowingBacklogIsNoNewsButAnotherReasonIs() {
    Finding first = unread(STALE, Reason.ONLY_REPORTING, 25);

    assertThat(first.numbers()).containsEntry("waiting", 50L).containsEntry("unread", 2L);
    assertThat(unread(STALE, Reason.ONLY_REPORTING, 99).saysTheSameAs(first)).isTrue();
    assertThat(unread(STALE, Reason.NO_LEADER, 25).saysTheSameAs(first)).isFalse();
  }

  @Property(seed = "10")
  void everyReasonHasAFixAndAShortLineAtAnySize(@ForAll Reason why) {
    Set<Integer> even = IntStream.range(0, 5_000).mapToObj(n -> 2 * n).collect(Collectors.toSet());

    Finding finding =
        unread(new TopicAssignment("orders", ReaderType.PLAIN_ASSIGN, 10_000, even), why, 1);

    assertThat(finding.fix()).isNotEmpty();
    assertThat(finding.line()).contains("and 4,992 more").hasSizeLessThan(500);
  }
}
