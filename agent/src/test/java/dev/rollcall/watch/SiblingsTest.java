package dev.rollcall.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.rules.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SiblingsTest {
  private static final Traits PLAIN = traits(Style.PLAIN_ASSIGN, "a:1");

  private final Siblings siblings = new Siblings();

  /** The registry is weak. */
  private final List<Holdings> alive = new ArrayList<>();

  private static Traits traits(Style style, String brokers) {
    return new Traits(
        style, JobClient.scala(Map.of("bootstrap.servers", brokers)), new KafkaSettings(Map.of()));
  }

  private Holdings holding(int... partitions) {
    Holdings holdings = new Holdings();
    holdings.assign(HoldingsTest.orders(partitions));
    alive.add(holdings);
    return holdings;
  }

  private Holdings reader(Traits traits, int... partitions) {
    Holdings holdings = holding(partitions);
    siblings.join(holdings, traits);
    return holdings;
  }

  private Family familyOf(Holdings reader) {
    return siblings.familyOf(reader, PLAIN, "orders", Long.MAX_VALUE);
  }

  @Test
  void disjointReadersAreOneFamilyWithOneLeader() {
    Holdings first = reader(PLAIN, 0);
    Holdings second = reader(PLAIN, 1);
    Holdings overlapping = reader(PLAIN, 0, 1);

    assertThat(familyOf(second).held).containsExactly(0, 1);
    assertThat(List.of(first, second, overlapping))
        .map(h -> familyOf(h).readerLeads())
        .containsExactly(true, false, true);
    assertThat(familyOf(overlapping).slot).isEqualTo(1);
  }

  @Test
  void anotherKindOrClusterIsNoSibling() {
    reader(traits(Style.SPARK_ASSIGN, "a:1"), 1);
    reader(traits(Style.PLAIN_ASSIGN, "b:1"), 2);

    assertThat(familyOf(reader(PLAIN, 0)).held).containsExactly(0);
  }

  @Test
  void aConsumerThatHasNotPolledIsAwaitedForAWhileAndCoversNothing() {
    Holdings reader = reader(PLAIN, 0);
    siblings.expect(holding(0, 1), PLAIN);
    assertThat(familyOf(reader).awaitsSibling()).isFalse();

    siblings.expect(holding(1), PLAIN);
    assertThat(familyOf(reader).awaitsSibling()).isTrue();
    assertThat(familyOf(reader).held).containsExactly(0);
    assertThat(siblings.familyOf(reader, PLAIN, "orders", 0).awaitsSibling()).isFalse();
  }
}
