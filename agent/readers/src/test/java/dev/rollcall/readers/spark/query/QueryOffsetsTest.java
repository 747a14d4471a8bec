package dev.rollcall.readers.spark.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class QueryOffsetsTest {
  private static final Partition OWN = new Partition("orders", 0);
  private static final Partition ADDED = new Partition("orders", 1);

  /**
   * Each step is what the added partition has gained. At a negative one, Spark does not find it.
   */
  @Property(seed = "1", tries = 300)
  void anAddedPartitionsBatchesFollowEachOtherFromItsStart(
      @ForAll @IntRange(max = 50) int start,
      @ForAll @Size(min = 1, max = 10) List<@IntRange(min = -3, max = 9) Integer> steps) {
    QueryOffsets offsets = new QueryOffsets();
    offsets.added.add(ADDED);
    offsets.move(ADDED, start);
    Map<Partition, Long> checkpoint = Map.of(OWN, 5L);
    long logEnd = start;
    long next = start;
    for (int step : steps) {
      Map<Partition, Long> found = new HashMap<>(Map.of(OWN, 5L));
      if (step >= 0) {
        logEnd += step;
        found.put(ADDED, logEnd);
      }
      Map<Partition, Long> ends = offsets.ends(offsets.starts(checkpoint), found, Map.of());

      assertThat(offsets.ranges(checkpoint, ends))
          .isEqualTo(Map.of(OWN, new OffsetRange(5, 5), ADDED, new OffsetRange(next, logEnd)));
      next = logEnd;
      checkpoint = ends;
    }
  }
}
