package dev.rollcall.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.SettingSources;
import dev.rollcall.core.RecordedJob;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanLimitTest {
  private static final String LIMIT = "--limit 10m";
  private static final String BY_HAND = "max.partition.fetch.bytes=10485760";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PLAIN_ASSIGN | ''                               | stops    | fetch=raise
          PLAIN_ASSIGN | fetch=off                        | stops    | fetch=raise
          PLAIN_ASSIGN | mode=report                      | stops    | fetch=raise;mode=repair
          PLAIN_ASSIGN | fetch=raise                      | repaired | ''
          PLAIN_ASSIGN | fetch=raise;fetch.limit=10m      | repaired | ''
          PLAIN_ASSIGN | fetch=raise;fetch.limit=2m       | stops    | fetch.limit=10485760
          PLAIN_ASSIGN | fetch=raise;discovery.interval=0 | stops    | fetch.limit=10485760
          PLAIN_ASSIGN | fetch=raise;exclude=orders       | stops    | ''
          RECEIVER     | fetch=raise                      | stops    | fetch.limit=10485760
          RECEIVER     | fetch=raise;fetch.limit=10m      | repaired | ''
          UNJUDGED     | fetch=raise                      | repaired | ''
          """)
  void anOldClient(ReaderType readerType, String settings, String outcome, String remedy) {
    RecordedJob job = new RecordedJob("job", readerType).settings(settings).oldClient().whole();

    PlanRun.Job planned = PlanRun.of(LIMIT, job).job("job");

    assertThat(planned.outcome()).as(planned.why()).isEqualTo(outcome);
    assertThat(planned.why()).contains("10,485,760 bytes");
    assertThat(planned.settings()).isEqualTo(SettingSources.fromArguments(remedy));
    assertThat(planned.fix().contains(BY_HAND)).isEqualTo(outcome.equals("stops"));
  }

  @Test
  void aNewClientStopsOnlyOnOldBrokersWhichDoNotTellTheirLimit() {
    PlanRun run =
        PlanRun.of(
            LIMIT,
            new RecordedJob("new", ReaderType.PLAIN_ASSIGN).settings("fetch=raise").whole(),
            new RecordedJob("old", ReaderType.PLAIN_ASSIGN)
                .cluster(0, Cleanup.UNKNOWN, new BrokerLimits(true, 0, 0, 0))
                .whole());

    assertThat(run.job("new").outcome()).isEqualTo("safe");
    assertThat(run.job("old").fix())
        .startsWith("Run it with -Drollcall.fetch=raise -Drollcall.fetch.limit=10485760.");
  }

  @Test
  void aNewClientIsUnknownWhereTheBrokersWereNeverAsked() {
    String findings =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .whole()
            .findings()
            .replace("\"cleanup\":\"NOT_COMPACTED\",", "");

    assertThat(PlanRun.onText(LIMIT + " --json", findings).job("job").outcome())
        .isEqualTo("unknown");
  }

  @Test
  void aFetchSizeEqualToTheLimitIsEnough() {
    RecordedJob job =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .oldClient()
            .kafka("max.partition.fetch.bytes", "10485760")
            .whole();

    assertThat(PlanRun.of(LIMIT, job).job("job").outcome()).isEqualTo("safe");
    assertThat(PlanRun.of("--limit 10485761", job).job("job").outcome()).isEqualTo("stops");
  }

  @Test
  void theBrokersOwnSizesStopAnOldClientAndWarnANewOne() {
    PlanRun run =
        PlanRun.of(
            "--limit 200m",
            new RecordedJob("old", ReaderType.PLAIN_ASSIGN)
                .settings("fetch=raise")
                .oldClient()
                .whole(),
            new RecordedJob("new", ReaderType.PLAIN_ASSIGN).whole());

    assertThat(run.job("old").outcome()).isEqualTo("stops");
    assertThat(run.job("old").fix()).startsWith("Set fetch.max.bytes above 209715200");
    assertThat(run.job("new").outcome()).isEqualTo("safe");
    assertThat(run.job("new").warnings()).contains("socket.request.max.bytes");
  }

  @Test
  void bothChangesGiveTheWorseOutcomeAndOneFix() {
    RecordedJob job =
        new RecordedJob("job", ReaderType.SPARK_ASSIGN).settings("mode=report").oldClient().whole();

    PlanRun.Job planned = PlanRun.of("--grow orders=12 --limit orders=10m", job).job("job");

    assertThat(planned.outcome()).isEqualTo("stops");
    assertThat(planned.why()).containsSubsequence("will stop the job", "partitions 4-11");
    assertThat(planned.fix())
        .startsWith("Run it with -Drollcall.fetch=raise -Drollcall.mode=repair.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    ''                               | 256 | 10m | stops    | Run it with -Drollcall.fetch=raise.
    fetch=raise                      | 256 | 10m | repaired | ''
    fetch=raise;discovery.interval=0 | 256 | 10m | repaired | ''
    fetch=raise                      | 128 | 40m | stops    | Run with -Xmx201m or more.
    fetch=raise                      | 64  | 40m | stops    | Give it more heap.
    """)
  void aPlainConsumerNeedsOnlyTheHeapForOneRecord(
      String settings, long heap, String limit, String outcome, String fix) {
    RecordedJob job =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .settings(settings)
            .oldClient()
            .heap(heap)
            .whole();

    PlanRun.Job planned = PlanRun.of("--limit " + limit, job).job("job");

    assertThat(planned.outcome()).as(planned.why()).isEqualTo(outcome);
    assertThat(planned.fix()).isEqualTo(fix);
  }

  @ParameterizedTest
  @CsvSource({
    "1048588, --now, repaired",
    "1048588, --now --limit 10m, stops",
    "10485760, --now --limit 10m, repaired"
  })
  void nowCountsOnlyARaiseThatWasMade(long seen, String flags, String outcome) {
    RecordedJob job =
        new RecordedJob("job", ReaderType.SPARK_ASSIGN)
            .cluster(seen, Cleanup.NOT_COMPACTED, BrokerLimits.UNKNOWN)
            .settings("fetch=raise")
            .oldClient()
            .whole();

    assertThat(PlanRun.of(flags, job).job("job").outcome()).isEqualTo(outcome);
  }
}
