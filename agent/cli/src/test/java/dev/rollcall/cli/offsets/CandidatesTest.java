package dev.rollcall.cli.offsets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets inside other text, and advice that must work as it is printed. A tilde ends a line. */
class CandidatesTest {
  private static final Map<Partition, Long> STORED = Map.of(partition(0), 12L, partition(1), 40L);
  private static final Pattern OPTION = Pattern.compile("--columns (\\S+) \\(");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"stats\":{},\"done\":false,\"extra\":{\"schema\":\"{}\",\"resume.key\":\"pay-in,0:12,1:40\"}}",
        "{\"kind\":\"save\",\"payload\":\"{\\\"pay-in\\\":{\\\"0\\\":12,\\\"1\\\":40}}\"}",
        "2021-05-06 07:08:09,010 WARN [main] saved[State{feed='pay-in', marks={0=12, 1=40}}]",
        "21/05/06 07:08:09 INFO Loader: resuming from Map([pay-in,0] -> 12, [pay-in,1] -> 40)",
        "07:08:09 resuming from pay-in,0:12,1:40.",
        "[07:08] committed pay-in-0=12, pay-in-1=40 in 3 ms~[07:09] committed pay-in-0=12, pay-in-1=40 in 4 ms",
        "Offsets of the loader:~{\"pay-in\":{\"0\":12,\"1\":40}}",
        "pay-in/0=12~pay-in/1=40",
        "committed pay-in-0=12, pay-in-1=40, took 3 ms",
        "READER NAME  TOPIC   PARTITION  NEXT OFFSET  END OFFSET~loader       pay-in  0          12           90~loader       pay-in  1          40           90"
      })
  void theOnlyOffsetsAreRead(String text) throws IOException {
    assertThat(read(text, ColumnChoice.NONE)).containsExactly(STORED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"feed\":\"pay-in\",\"tasks\":[{\"from\":{\"0\":1},\"at\":{\"0\":12}},{\"from\":{\"1\":2},\"at\":{\"1\":40}}],\"ends\":{\"0\":90,\"1\":90}}",
        "Done: {Source[Assign[pay-in-0]]: {\"pay-in\":{\"0\":12,\"1\":40}}}~Next: {Source[Assign[pay-in-0]]: {\"pay-in\":{\"0\":13,\"1\":41}}}",
        "saved {pay-in-0=1, pay-in-1=2} ok~saved {pay-in-0=12, pay-in-1=40} ok",
        "the latest {pay-in-0=12, pay-in-1=40}",
        "saved {0=12, 1=40}",
        "of pay-in~refunds saved {0=12, 1=40}",
        "of pay-in: saved {\"refunds\":{\"0\":12,\"1\":40}}",
        "Lag for topic pay-in: {0=12, 1=40}",
        "INFO logEndOffsets={pay-in-0=12, pay-in-1=40}",
        "from Map(pay-in-0 -> 1)~from HashMap(pay-in-0 -> 12, pay-in-1 -> 40)",
        "saved {pay-in-0=1, pay-in-1=2}~WARN range [3, 12)~saved {pay-in-0=12, pay-in-1=40}",
        "id,feed,shard,mark~1,pay-in,1,40~2,pay-in,0,12",
        "who,feed,shard,mark~a,pay-in,0,12~a,pay-in,1,40~b,pay-in,2,7",
        "who,feed,shard,mark,size~a,pay-in,0,12,7~a,pay-in,1,40,7",
        "a,pay-in,0,12~a,pay-in,1,40",
        "topic,partition,old offset,new offset~pay-in,0,1,12~pay-in,1,2,40",
        "topic,partition,offset,offset~pay-in,0,1,12~pay-in,1,2,40",
        "team,partition,offset~a,0,12~a,1,40~b,0,12",
        "team,partition,offset~a,0,12~a,1,40~b,0,13",
        "*** 1. row ***~shard: 0~mark: 12~*** 2. row ***~shard: 1~mark: 40",
        "[{\"shard\":0,\"mark\":12},{\"shard\":1,\"mark\":40}]",
        "{\"offsets\":[{\"partition\":{\"kafka_topic\":\"pay-in\",\"kafka_partition\":0},\"offset\":{\"kafka_offset\":12}},{\"partition\":{\"kafka_topic\":\"pay-in\",\"kafka_partition\":1},\"offset\":{\"kafka_offset\":40}}]}"
      })
  void eachOptionOfARefusalWorksAndOneIsRight(String text) throws IOException {
    String refusal =
        String.join(
            "\n",
            ((Candidates.Refusal) catchThrowable(() -> read(text, ColumnChoice.NONE))).options);
    List<Map<Partition, Long>> offered = new ArrayList<>();
    for (MatchResult option : OPTION.matcher(refusal).results().toList()) {
      assertThat(option.group(1)).matches("[\\w.,:=-]+");
      offered.addAll(read(text, ColumnChoice.parse(option.group(1))));
    }

    assertThat(offered).as(refusal).contains(STORED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "saved {pay-in-0=12} and {pay-in-1=4",
        "{\"other\":{\"0\":1}}~{\"pay-in\":{\"0\":-2}}",
        "[{\"topic\":\"pay-in\",\"partition\":0,\"offset\":5},{\"topic\":\"pay-in\",\"partition\":1,\"offset\":null}]",
        "2:x~0:12,1:40 of pay-in",
        "{pay-in-0=null, pay-in-1=40, pay-in-2=7}",
        "committed pay-in-0=11, pay-in-1=-1, pay-in-2=39, pay-in-3=5",
        "saved {pay-in-0=12}~saved {pay-in-1=null}",
        "at pay-in,0:12,1:1,204",
        "pay-in ran 10:00:00,000 to 11:30"
      })
  void aPartOfDamagedOffsetsIsNeverTakenForAll(String text) {
    assertThatThrownBy(() -> read(text, ColumnChoice.NONE)).isInstanceOf(IOException.class);
  }

  @Property(seed = "3", tries = 300)
  void textAroundTheOffsetsNeverChangesThem(
      @ForAll
          @StringLength(max = 12)
          @Chars({'a', '1', ' ', ':', ',', '"', '[', ']', '{', '}', '\n'})
          String before,
      @ForAll @StringLength(max = 12) @Chars({'a', ' ', ':', ',', '"', '[', ']', '{', '}', '\n'})
          String after) {
    try {
      assertThat(read("a" + before + " {pay-in-0=12, pay-in-1=40} " + after, ColumnChoice.NONE))
          .containsExactly(STORED);
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
  }

  @Test
  void aStoreOfLastReadOffsetsIsCompletedInItsOwnTerms() throws IOException {
    ColumnChoice lastRead = ColumnChoice.NONE.withLastRead(true);
    StoredOffsets stored = ExportParser.parseOneJob("pay-in,0,11\npay-in,1,39\n", null, lastRead);

    assertThat(stored.offsets()).isEqualTo(STORED);
    assertThat(stored.safelyCompletedWith(Map.of(partition(2), 0L, partition(3), 5L)))
        .isEqualTo("pay-in,0,11\npay-in,1,39\npay-in,2,-1\npay-in,3,4\n");
  }

  private static List<Map<Partition, Long>> read(String text, ColumnChoice choice)
      throws IOException {
    return ExportParser.parse(text.replace('~', '\n'), "pay-in", choice).jobs().stream()
        .<Map<Partition, Long>>map(StoredOffsets::offsets)
        .toList();
  }

  private static Partition partition(int number) {
    return new Partition("pay-in", number);
  }
}
