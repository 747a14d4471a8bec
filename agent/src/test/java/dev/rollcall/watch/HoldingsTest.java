package dev.rollcall.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Style;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HoldingsTest {
  private final Holdings holdings = new Holdings();

  static List<Partition> orders(int... numbers) {
    return Arrays.stream(numbers).mapToObj(number -> new Partition("orders", number)).toList();
  }

  @Test
  void addedPartitionsSurviveTheSameAssignmentButNotASmallerOne() {
    holdings.assign(orders(0, 1));
    orders(2, 3).forEach(holdings::add);

    holdings.assign(orders(0, 1, 2));
    assertThat(holdings.added()).containsExactlyElementsOf(orders(3));
    assertThat(holdings.copyOf("orders").unsettled)
        .as("2 is already being read")
        .containsExactly(0, 1);

    holdings.assign(orders(0));
    assertThat(holdings.held()).containsExactlyElementsOf(orders(0));
  }

  @Test
  void aSeekOutdatesAPlanAndIsAStartOnlyUntilOneIsAccepted() {
    holdings.assign(orders(0, 1, 2));
    Plan outdated = judgingAll();
    holdings.startAt(orders(0).get(0), 7);

    holdings.accept(outdated);
    assertThat(holdings.copyOf("orders").newWithoutOffset(Style.PLAIN_ASSIGN, 3))
        .containsExactly(1, 2);

    holdings.accept(judgingAll());
    holdings.startAt(orders(1).get(0), 9);
    assertThat(holdings.copyOf("orders").newWithoutOffset(Style.PLAIN_ASSIGN, 3)).isEmpty();
    assertThat(holdings.copyOf("orders").offsets).isEqualTo(Map.of(0, 7L));
  }

  @Test
  void aReaderThatIsPastAnExpiredOffsetIsNotSetBack() {
    Plan plan = new Plan(0);
    orders(0, 1)
        .forEach(
            partition -> plan.skips().put(partition, Start.afterExpiry(new Bounds(10, 50), 4)));

    assertThat(plan.offsets(Map.of(orders(0).get(0), 11L, orders(1).get(0), 4L)))
        .isEqualTo(Map.of(orders(1).get(0), 10L));
  }

  private Plan judgingAll() {
    Plan plan = new Plan(holdings.version());
    plan.judged.addAll(holdings.own());
    return plan;
  }
}
