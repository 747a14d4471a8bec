package dev.rollcall.core.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class QueryFindingsTest {
  @Example
  void theListNamesEveryTopicOfTheQuery() {
    List<Partition> all =
        List.of(new Partition("orders", 10), new Partition("bills", 0), new Partition("orders", 2));

    assertThat(QueryFindings.beyondItsList("orders", Set.of(10), all).fix())
        .endsWith("set assign to {\"bills\":[0],\"orders\":[2,10]}.");
  }

  @Property(tries = 100, seed = "11")
  void completedStartsKeepWhatWasGivenAndNameExactlyWhatIsRead(
      @ForAll("partitions") Set<Partition> named,
      @ForAll("partitions") Set<Partition> read,
      @ForAll long offset)
      throws IOException {
    Map<Partition, Long> given = new HashMap<>();
    named.forEach(partition -> given.put(partition, offset));

    Map<Partition, Long> completed = parse(QueryFindings.startingOffsets(given, read));

    assertThat(completed).containsOnlyKeys(read);
    completed.forEach(
        (partition, start) -> assertThat(start).isEqualTo(named.contains(partition) ? offset : -2));
  }

  @Provide
  Arbitrary<Set<Partition>> partitions() {
    return Combinators.combine(
            Arbitraries.of("a", "b.c", "d-1"), Arbitraries.integers().between(0, 12))
        .as(Partition::new)
        .set()
        .ofMinSize(1)
        .ofMaxSize(20);
  }

  private static Map<Partition, Long> parse(String json) throws IOException {
    Map<Partition, Long> offsets = new HashMap<>();
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
          String topic = parser.getParsingContext().getParent().getCurrentName();
          offsets.put(
              new Partition(topic, Integer.parseInt(parser.currentName())), parser.getLongValue());
        }
      }
    }
    return offsets;
  }
}
