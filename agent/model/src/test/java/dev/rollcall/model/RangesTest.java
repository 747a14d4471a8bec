package dev.rollcall.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangesTest {
  @Property(seed = "1", tries = 200)
  void itHoldsTheOffsetsThatABitSetDoes(
      @ForAll("ranges") List<OffsetRange> ranges, @ForAll Random random) {
    Ranges set = Ranges.NONE;
    BitSet expected = new BitSet();
    for (OffsetRange range : ranges) {
      int choice = random.nextInt(20);
      if (choice == 0) {
        set = set.within(range);
        expected.and(bits(List.of(range)));
      } else if (choice < 7) {
        set = set.minus(range);
        expected.andNot(bits(List.of(range)));
      } else {
        set = set.plus(range);
        expected.or(bits(List.of(range)));
      }
      assertThat(set.list()).isEqualTo(runs(expected));
      assertThat(set.size()).isEqualTo(expected.cardinality());
      assertThat(set.isEmpty()).isEqualTo(expected.isEmpty());
    }
  }

  @Property(seed = "2", tries = 200)
  void oneSetIsTakenFromAnother(
      @ForAll("ranges") List<OffsetRange> some, @ForAll("ranges") List<OffsetRange> others) {
    BitSet expected = bits(some);
    expected.andNot(bits(others));
    assertThat(of(some).minus(of(others))).isEqualTo(of(runs(expected)));
  }

  @ParameterizedTest
  @ValueSource(ints = {31, 32, 33, 40})
  void aBoundForgetsTheOldestOrJoinsTheNewest(int count) {
    List<OffsetRange> all =
        LongStream.range(0, count).mapToObj(n -> new OffsetRange(3 * n, 3 * n + 1)).toList();
    int kept = Math.min(count, Ranges.MAX_RANGES);
    assertThat(of(all).newest().list()).isEqualTo(all.subList(count - kept, count));

    List<OffsetRange> joined = new ArrayList<>(all.subList(0, kept - 1));
    joined.add(new OffsetRange(all.get(kept - 1).from(), all.get(count - 1).until()));
    assertThat(of(all).joined().list()).isEqualTo(joined);
  }

  /** Some are empty, and some end before they begin. */
  @Provide
  Arbitrary<List<OffsetRange>> ranges() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 100), Arbitraries.integers().between(-2, 15))
        .as((from, size) -> new OffsetRange(from, from + size))
        .list()
        .ofMaxSize(40);
  }

  private static Ranges of(List<OffsetRange> ranges) {
    Ranges set = Ranges.NONE;
    for (OffsetRange range : ranges) {
      set = set.plus(range);
    }
    return set;
  }

  private static BitSet bits(List<OffsetRange> ranges) {
    BitSet bits = new BitSet();
    ranges.forEach(r -> LongStream.range(r.from(), r.until()).forEach(n -> bits.set((int) n)));
    return bits;
  }

  private static List<OffsetRange> runs(BitSet bits) {
    List<OffsetRange> runs = new ArrayList<>();
    for (int at = bits.nextSetBit(0); at >= 0; at = bits.nextSetBit(bits.nextClearBit(at))) {
      runs.add(new OffsetRange(at, bits.nextClearBit(at)));
    }
    return runs;
  }
}
