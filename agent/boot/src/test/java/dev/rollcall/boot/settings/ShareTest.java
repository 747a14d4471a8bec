package dev.rollcall.boot.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShareTest {
  private static Share orders(Object value) {
    return new Settings(Map.of("share", value.toString())).shareOf("orders");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "orders:0-1 | [0, 1] | false",
        "orders:5 | [5] | false",
        "orders:1/2 | [1, 3, 5, 7] | true",
        "orders:0,2,6-99 | [0, 2, 6, 7] | false",
        "orders : 0 - 1 , clicks:2, 3, orders: 3 / 4, | [0, 1, 3, 7] | true",
        "orders:0-2147483646 | [0, 1, 2, 3, 4, 5, 6, 7] | false"
      })
  void readsEachForm(String value, String ofEight, boolean followsGrowth) {
    assertThat(orders(value).among(8)).hasToString(ofEight);
    assertThat(orders(value).followsGrowth()).isEqualTo(followsGrowth);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders",
        "0-1",
        ":0",
        "orders:",
        "orders:-1",
        "orders:1-",
        "orders:3-1",
        "orders:2/2",
        "orders:0/0",
        "orders:0-3/2",
        "orders:0/2-3",
        "orders:0 1",
        "orders:0,clicks",
        "orders:0:1",
        "ord*:0",
        "orders:2147483647"
      })
  void aBadValueNamesTheFormsAndOnlyReports(String value) {
    Settings settings = new Settings(Map.of("share", value));

    assertThat(settings.mode()).isEqualTo(Mode.REPORT);
    assertThat(settings.shareOf("orders")).isNull();
    assertThat(settings.problems()).singleElement().asString().contains("orders:0/2");
  }

  @Test
  void excludeWinsOverAShareAndAShareOverTopics() {
    Settings settings = new Settings(Map.of("share", "a:0,b:0", "exclude", "a", "topics", "*"));

    assertThat(settings.shareOf("a")).isNull();
    assertThat(settings.shareOf("b")).hasToString("b:0");
    assertThat(settings.mustReadWhole("b")).isFalse();
    assertThat(settings.mustReadWhole("c")).isTrue();
  }

  @Test
  void aSuggestionGoesOnInStepsOnlyWhereTheJobDoes() {
    assertThat(Share.keeping("orders", Set.of(1, 3), 4)).hasToString("orders:1/2");
    assertThat(Share.keeping("orders", Set.of(1, 3), 12)).hasToString("orders:1,3");
    assertThat(Share.keeping("orders", Set.of(0, 1, 2, 5), 8)).hasToString("orders:0-2,5");
  }

  @Property(seed = "1", tries = 100)
  void theRemaindersSplitATopicOfAnySize(
      @ForAll @IntRange(min = 1, max = 9) int jobs, @ForAll @IntRange(max = 50) int count) {
    List<Integer> read = new ArrayList<>();
    for (int job = 0; job < jobs; job++) {
      read.addAll(orders("orders:" + job + "/" + jobs).among(count));
    }

    assertThat(read)
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, count).boxed().toList());
  }

  @Property(seed = "2", tries = 300)
  void aSuggestedShareKeepsJustTheJobsPartitions(
      @ForAll @Size(min = 1, max = 6) Set<@IntRange(max = 7) Integer> held,
      @ForAll @IntRange(min = 8, max = 12) int count) {
    assertThat(orders(Share.keeping("orders", held, count)).among(count)).isEqualTo(held);
    assertThat(orders(Share.of("orders", held)).among(99)).isEqualTo(held);
  }

  @Property(seed = "3", tries = 500)
  void whateverIsAcceptedIsWrittenBackWithTheSameMeaning(
      @ForAll @Chars({'0', '1', '3', '-', '/', ',', ' '}) @StringLength(max = 7) String text) {
    Share share = orders("orders:" + text);

    if (share != null) {
      assertThat(orders(share).among(40))
          .containsExactlyElementsOf(
              IntStream.range(0, 40).filter(share::contains).boxed().toList());
    }
  }
}
