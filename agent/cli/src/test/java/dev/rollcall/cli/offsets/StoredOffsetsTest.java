package dev.rollcall.cli.offsets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredOffsetsTest {
  private static final Map<Partition, Long> EXPECTED =
      Map.of(orders(0), 12L, orders(1), 1_204_118L);
  private static final List<String> FORMS =
      List.of(
          "{\"orders\":{\"0\":%d}}",
          "0:%d",
          "orders,0,%d",
          "offset;partition\n%d;0",
          "orders 0 %d",
          "orders:0:%d",
          "| topic | partition | offset |\n| orders | 0 | %d |");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"orders\":{\"0\":12,\"1\":1204118}}",
        "// saved\n{'orders': {'1': '1204118', '0': 12.0,},}\n",
        "0:12,1:1204118",
        "```\norders,0E+00,1.20E+01\norders,1,1.204118e6\nTotal,1,1204130\n```",
        "# saved by hand\n\" 0 : 12; 1:1204118, \"\n",
        "0:12\n1:1204118\n0:12\n",
        "orders,0,12\norders,1,1204118",
        "orders:0:12\norders:1:1204118\n",
        "0\t12\n1\t1204118\n",
        "'orders', '0', '12'\n'orders', '1', '1204118'\n",
        "Offsets of billing,,\n,,\nTopic,Partition,Offset\norders,0,12.00\n,,\norders,1,\"1,204,118\"\nTotal,,1204130\n",
        "sep=;\ntopic;partition;offset;\norders;0;12,0;\norders;1;1.204.118;\n",
        "id,job,topic_name,partition_id,from_offset,until_offset,saved\n7,b,orders,0,3,12,2024-01-02 10:11:12\n8,b,orders,1,5,1204118,\n",
        "topic,partition,offset,note\norders,0,12,\"two\nlines\"\norders,1,1204118,\n",
        " topic  | partition | offset\n--------+-----------+--------\n orders |         0 |     12\n orders |         1 | 1204118\n(2 rows)\n",
        "+---+\n| topic | part | offset |\n+---+\n| orders | 0 | 12 |\n| orders | 1 | 1204118 |\n+---+\n2 rows in set (0.00 sec)\n",
        "TOPIC   PARTITION  CURRENT-OFFSET  LOG-END-OFFSET\n------ ---- ---\norders  0  12  50\norders  1  1204118  2000000\n\n2 rows selected.\n"
      })
  void readsEachFormAsPeopleSaveIt(String text) throws IOException {
    StoredOffsets stored = ExportParser.parseOneJob(text, "orders", ColumnChoice.NONE);
    assertThat(stored.offsets()).isEqualTo(EXPECTED);
    assertThat(
            ExportParser.parseOneJob(
                    stored.completedWith(Map.of(orders(2), 7L)), "orders", ColumnChoice.NONE)
                .offsets())
        .hasSize(3)
        .containsAllEntriesOf(EXPECTED)
        .containsEntry(orders(2), 7L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "` ` => it is empty",
        "{} => holds no offsets",
        "topic,partition,offset => holds no offsets",
        "{\"orders\":{\"0\":12 => broken or cut short",
        "{\"orders\":[12]} => does not fit the form",
        "{\"orders\":{\"0\":-2}} => stands for an end of the log",
        "{\"orders\":{\"0\":1.204}} => is not an offset",
        "{\"orders\":{\"0\":1,\"0\":2}} => already has 1",
        "0:1,204,1:40 => \"204\" in line 1 is not partition:offset",
        "0:12,1: => is not an offset",
        "orders,0,12~orders,1 => line 2 has 2 columns",
        "orders,0,12~orders => line 2 has 1 column",
        "orders,0,12~orders,1,1,204 => line 2 has 4 columns",
        "orders,0,12~orders,1,2~orders 2 25 => line 3",
        "orders,0,12~orders,1,NULL => \"NULL\" in line 2 is not an offset",
        "orders,0,NULL~orders,1,12 => \"NULL\" in line 1 is not an offset",
        "orders,0,1.2E+11 => may have been rounded",
        "orders,0,1.25E+01 => is not an offset",
        "orders;0;12.000 => fraction or thousands",
        "orders,0,99999999999999999999 => too large",
        "orders,4000000000,1 => not a partition's number",
        "orders,0,12~orders,0,13 => line 2 gives partition 0 of orders the offset 13",
        "billing,orders,0,12 => has no header",
        "topic,partition,from_offset~orders,0,1 => no column named offset",
        "topic,partition,old_offset,new_offset~orders,0,1,2 => several columns for the offset",
        "orders,0,12~\"orders,1,13 => line 2 is never closed"
      })
  void refusesWhatIsInDoubtAndSaysWhere(String text, String cause) {
    assertThatThrownBy(
            () -> ExportParser.parseOneJob(text.replace('~', '\n'), "orders", ColumnChoice.NONE))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void refusesToCompleteALayoutThatWouldNotReadBack() throws IOException {
    Map<Partition, Long> more = Map.of(orders(2), 7L);
    StoredOffsets odd = ExportParser.parseOneJob(":0:1:1", "orders", ColumnChoice.NONE);

    assertThatThrownBy(() -> odd.safelyCompletedWith(more)).hasMessageContaining("layout");
    assertThat(
            ExportParser.parseOneJob("0:1", "orders", ColumnChoice.NONE).safelyCompletedWith(more))
        .isEqualTo("0:1,2:7\n");
  }

  @Test
  void asksForTheTopicWhereTheTextHasNone() {
    assertThatThrownBy(() -> ExportParser.parseOneJob("0:12", null, ColumnChoice.NONE))
        .hasMessageContaining("--topic");
    assertThatThrownBy(
            () -> ExportParser.parseOneJob("partition,offset\n0,12", null, ColumnChoice.NONE))
        .hasMessageContaining("--topic");
  }

  @Test
  void aNewRowGetsTheCellsThatAllRowsOfItsTopicShare() throws IOException {
    String rows = "id;job;topic;partition;offset\n1;\"a;b\";orders;0;5\n2;\"a;b\";orders;1;6\n";
    assertThat(
            ExportParser.parseOneJob(rows, null, ColumnChoice.NONE)
                .completedWith(Map.of(orders(1), 0L, orders(2), 3L)))
        .isEqualTo(rows + ";\"a;b\";orders;2;3\n");
  }

  @Property(seed = "1", tries = 100)
  void whatItWritesItReadsBack(@ForAll @Size(min = 1, max = 12) List<@LongRange Long> offsets)
      throws IOException {
    Map<Partition, Long> all = new HashMap<>();
    offsets.forEach(offset -> all.put(orders(all.size()), offset));
    for (String form : FORMS) {
      String written =
          ExportParser.parseOneJob(
                  String.format(Locale.ROOT, form, offsets.get(0)), "orders", ColumnChoice.NONE)
              .completedWith(all);
      assertThat(ExportParser.parseOneJob(written, "orders", ColumnChoice.NONE).offsets())
          .isEqualTo(all);
    }
  }

  @Property(seed = "2", tries = 1000)
  void anyTextIsReadOrRefusedWithACause(
      @ForAll
          @StringLength(max = 24)
          @Chars({
            'o', '0', '1', ',', ';', ':', '|', ' ', '\t', '\n', '"', '\'', '{', '}', '-', '.', '#'
          })
          String noise,
      @ForAll boolean afterHeader) {
    try {
      StoredOffsets stored =
          ExportParser.parseOneJob(
              (afterHeader ? "partition,offset\n" : "") + noise, "orders", ColumnChoice.NONE);
      assertThat(stored.offsets().values()).isNotEmpty().allMatch(offset -> offset >= 0);
      assertThat(stored.completedWith(Map.of(orders(7), 9L))).contains("9");
    } catch (IOException refused) {
      assertThat(refused.getMessage()).containsPattern("line \\d|^it ");
    }
  }

  private static Partition orders(int number) {
    return new Partition("orders", number);
  }
}
