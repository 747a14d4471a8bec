package dev.rollcall.boot.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeListTest {
  @Property(tries = 200, seed = "1")
  void offsetsAreReadAsWritten(
      @ForAll @IntRange(max = 100_000) int partition,
      @ForAll @LongRange(max = 1L << 58) long first,
      @ForAll @LongRange(max = 1L << 58) long last) {
    String text = "a.b-c_1:" + partition + "@" + first + "-" + last;
    Settings settings = new Settings(Map.of("replay", " Skipped , " + text + ",", "accept", text));

    if (first <= last) {
      assertThat(settings.replay().hasSkipped()).isTrue();
      assertThat(settings.replay().ranges())
          .isEqualTo(settings.accept().ranges())
          .containsExactly(new NamedRange(text, "a.b-c_1", partition, false, first, last));
    } else {
      assertThat(settings.problems())
          .hasSize(2)
          .allMatch(problem -> problem.contains("runs backwards"));
    }
  }

  @Property(tries = 200, seed = "1")
  void anyOtherTextOnlyMakesItReport(@ForAll String text) {
    Settings settings = new Settings(Map.of("replay", "orders@" + text));

    assertThat(settings.repairs()).isFalse();
    assertThat(settings.replay().isEmpty()).isTrue();
  }

  @Test
  void timesHaveAZone() {
    NamedRange range =
        new Settings(Map.of("replay", "orders@1970-01-01T00:00:01.5Z..1970-01-01T02:00+01:00"))
            .replay()
            .ranges()
            .get(0);

    assertThat(List.of(range.first(), range.last())).containsExactly(1_500L, 3_600_000L);
    assertThat(range.partition()).isEqualTo(NamedRange.ALL);
  }

  @ParameterizedTest
  @CsvSource({
    "replay, orders@1-2",
    "replay, orders:1@5",
    "replay, orders@2026-03-01T10:00..2026-03-01T11:00",
    "accept, skipped",
    "accept, orders@2026-03-01T10:00Z..2026-03-01T11:00Z"
  })
  void otherFormsAreRefusedWithAnExample(String name, String value) {
    assertThat(new Settings(Map.of(name, value)).problems())
        .singleElement()
        .asString()
        .contains("orders:2@100-249");
  }

  @Test
  void anAttachThatGivesItAgainIsANewRequest() {
    Map<String, String> given = Map.of("replay", "skipped");

    assertThat(new Settings(given, 5).replay())
        .isNotEqualTo(new Settings(given).replay())
        .isEqualTo(new Settings(given, 5).misspelling(Map.of()).replay());
  }
}
