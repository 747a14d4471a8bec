package dev.rollcall.cli.offsets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms that tools and stores print. In the tables, a tilde ends a line. */
class ExportTest {
  /** Each has partition 0 of {@code pay-in} at the first number, and 1 at the second. */
  private static final List<String> FORMS =
      List.of(
          "{\"0\":%d,\"1\":%d}",
          "{\"pay-in-0\":%d,\"pay-in-1\":%d}",
          "{pay-in-0=%d, pay-in-1=%d}",
          "Map([pay-in,0] -> %d, [pay-in,1] -> %d)",
          "{pay-in-0=OffsetAndMetadata{offset=%d, metadata=''}, pay-in-1=OffsetAndMetadata{offset=%d, metadata=''}}",
          "pay-in,0:%d,1:%d",
          "pay-in:0:%d,pay-in:1:%d",
          "[{\"topic\":\"pay-in\",\"partition\":0,\"offset\":%d},{\"topic\":\"pay-in\",\"partition\":1,\"offset\":%d}]",
          "{\"topology\":{\"name\":\"fraud\"},\"partition\":0,\"offset\":%d,\"topic\":\"pay-in\"}~{\"topology\":{\"name\":\"fraud\"},\"partition\":1,\"offset\":%d,\"topic\":\"pay-in\"}",
          "v1~{\"batchWatermarkMs\":7}~{\"pay-in\":{\"0\":%d,\"1\":%d}}",
          "INFO OffsetRange(topic: 'pay-in', partition: 0, range: [0 -> 0])~INFO OffsetRange(topic: 'pay-in', partition: 0, range: [0 -> %d]), OffsetRange(topic: 'pay-in', partition: 1, range: [0 -> %d])",
          "1) \"0\"~2) \"%d\"~3) \"1\"~4) \"%d\"",
          "0~%d~1~%d",
          "cache:6379> hgetall marks~1# \"pay-in:0\" => \"%d\"~2# \"pay-in:1\" => \"%d\"",
          "[zk: zk1(CONNECTED) 3] get /marks/pay-in/0~%d~numChildren = 0~[zk: zk1(CONNECTED) 4] get /marks/pay-in/1~%d",
          "*** 1. row ***~ part: 0~ next_offset: %d~*** 2. row ***~ part: 1~ next_offset: %d~2 rows in set",
          "-[ RECORD 1 ]-~part | 0~off | %d~-[ RECORD 2 ]-~part | 1~off | %d",
          "Consumer group 'fraud' has no active members.~~GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG~fraud pay-in 0 %d 9 9~fraud pay-in 1 %d 9 9~fraud pay-in 2 - 9 -~fraud - - - - -",
          "Group Topic Pid Offset logSize Lag Owner~fraud pay-in 0 %d 9 9 none~fraud pay-in 1 %d 9 9 none~fraud pay-in 2 -1 9 10 none");

  @Property(seed = "1", tries = 50)
  void eachFormGivesItsOffsetsAndCanBeCompleted(
      @ForAll @LongRange long first, @ForAll @LongRange long second) throws IOException {
    Map<Partition, Long> expected = Map.of(partition(0), first, partition(1), second);
    for (String form : FORMS) {
      StoredOffsets stored =
          ExportParser.parseOneJob(
              lines(form.formatted(first, second)), "pay-in", ColumnChoice.NONE);
      String completed = stored.safelyCompletedWith(Map.of(partition(2), 7L));

      assertThat(stored.offsets()).as(form).isEqualTo(expected);
      assertThat(ExportParser.parseOneJob(completed, "pay-in", ColumnChoice.NONE).offsets())
          .as(completed)
          .hasSize(3)
          .containsAllEntriesOf(expected)
          .containsEntry(partition(2), 7L);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "app,partition,offset~a,0,1~b,1,2 => ",
        "x,\033[1mapp\033[0m,partition,offset~x,a,0,1~x,\033[32mb\033[m,1,2 => ",
        "who,shard,mark~a,0,1~b,1,2 => job=who,partition=shard,offset=mark",
        "a,pay-in,0,1~b,pay-in,1,2 => job=1,topic=2,partition=3,offset=4",
        "{\"a\":{\"pay-in\":{\"0\":1}},\"b\":{\"pay-in\":{\"1\":2}}} => ",
        "1) \"a:pay-in:0\"~2) \"1\"~3) \"b:pay-in:1\"~4) \"2\" => ",
        "[zk: zk1 0] get a~0:1~[zk: zk1 1] get b~1:2 => "
      })
  void twoJobsAreNeverMerged(String text, String columns) throws IOException {
    ColumnChoice choice = columns == null ? ColumnChoice.NONE : ColumnChoice.parse(columns);
    Map<String, Map<Partition, Long>> jobs = new TreeMap<>();
    ExportParser.parse(lines(text), "pay-in", choice)
        .jobs()
        .forEach(job -> jobs.put(job.job(), job.offsets()));
    assertThat(jobs)
        .isEqualTo(Map.of("a", Map.of(partition(0), 1L), "b", Map.of(partition(1), 2L)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "team,partition,offset~a,0,1~b,0,1~b,1,2 => repeats a partition with another team",
        "who,feed,shard,mark~a,pay-in,0,1 => has no column named partition",
        "12~40~7~9 => one column of numbers",
        "1) \"0\"~2) \"12\"~3) \"1\" => is not a partition with its offset",
        "{pay-in-0=12, pay-in-1=4 => cut short",
        "*** 1. row ***~part: 0~offset: 1~*** 2. row ***~part: 1 => lacks a column",
        "v2~{}~{\"pay-in\":{\"0\":1}} => only version 1",
        "OffsetRange(topic: 'pay-in', partition: 0, range: [0 -> 1 => is not a whole range",
        "r1 column=o:0, timestamp=1, value=2 => HBase"
      })
  void whatIsInDoubtIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> ExportParser.parse(lines(text), "pay-in", ColumnChoice.NONE))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  private static String lines(String text) {
    return text.replace('~', '\n') + "\n";
  }

  private static Partition partition(int number) {
    return new Partition("pay-in", number);
  }
}
