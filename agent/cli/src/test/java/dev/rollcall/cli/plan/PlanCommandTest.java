package dev.rollcall.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.RecordedJob;
import dev.rollcall.core.reader.ReaderType;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
  private static final String FIXTURES = "../fixtures/";
  private static final String GROW = "--grow orders=12";

  private final String billing =
      new RecordedJob("billing", ReaderType.SPARK_ASSIGN).whole().findings();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --json                              | Name the change with --grow, --limit or both
          --grow orders                       | --grow cannot be 'orders'
          --grow 12                           | --grow cannot be '12'
          --grow orders=0                     | 1 to 100,000 partitions
          --grow orders=100001                | 1 to 100,000 partitions
          --grow orders=99999999999           | 1 to 100,000 partitions
          --grow orders=8 --grow orders=12    | --grow has two values for orders
          --grow orders=3                     | orders has 4 partitions, and Kafka cannot shrink a topic to 3.
          --grow order=12                     | None of the recorded jobs reads order. They read orders.
          --limit images=10m                  | None of the recorded jobs reads images.
          --limit ten                         | --limit cannot be 'ten'
          --limit 2g                          | below 2g
          --limit 0                           | above 0
          --limit 1m --limit 2m               | --limit has two values for all topics
          """)
  void badUsageNamesItsCause(String flags, String cause) {
    PlanRun run = PlanRun.onText(flags, billing);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause).hasLineCount(1);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void anAddressWithAPasswordIsRefusedWithoutIt() {
    PlanRun run = PlanRun.onFile("--grow orders=8", "s3a://key:secret@bucket/rollcall");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("'s3a://...@bucket/rollcall' holds a password");
  }

  @Test
  void printsVersion1AsRelease779fb89Did() {
    String release = FIXTURES + "release-779fb89/";

    PlanRun run = PlanRun.onFile(GROW + " --limit 10m --json", release + "findings.jsonl");

    assertThat(run.status()).isEqualTo(1);
    // The wording of a reason is no part of the format.
    assertThat(Path.of(release + "plan.json"))
        .hasContent(run.out().replace(", because rollcall.mode is not repair", " in this mode"));
  }

  @Test
  void theWorstJobComesFirstAndThoseOnOtherTopicsAreOnlyCounted() {
    String findings =
        billing
            + new RecordedJob("tax", ReaderType.PLAIN_ASSIGN)
                .settings("mode=report")
                .whole()
                .findings()
            + billing.replace("billing", "web").replace("orders", "clicks");

    PlanRun run = PlanRun.onText(GROW, findings);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out().lines())
        .containsExactly(
            "misses    tax",
            "          After the change, orders has 12 partitions, the job covers 4. It does not"
                + " read partitions 4-11. It assigns its own partitions, so Rollcall adds more only"
                + " if a setting asks for it. That holds unless each run takes its partitions from the"
                + " cluster.",
            "          Fix: Run it with -Drollcall.mode=repair -Drollcall.topics=orders.",
            "repaired  billing",
            "          It would not read partitions 4-11 of orders by itself. Rollcall adds what is"
                + " missing, from the first record.",
            "3 jobs: 1 misses, 1 repaired, 1 on other topics.");
    assertThat(PlanRun.onText(GROW + " --json", findings).job("web").outcome()).isEqualTo("safe");
    assertThat(PlanRun.onText(GROW, billing).status()).isZero();
  }

  @Test
  void aNewListOfTopicsKeepsThoseThatTheJobAlreadyNames() {
    String orders = new RecordedJob("job", ReaderType.PLAIN_ASSIGN).reading(1).findings();
    String clicks =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .settings("topics=orders")
            .reading(1)
            .findings()
            .replace("orders", "clicks")
            .replace("stream-0", "stream-1");

    assertThat(
            PlanRun.onText(GROW + " --json", clicks + orders)
                .job("job")
                .settings()
                .get("topics")
                .split(","))
        .containsExactlyInAnyOrder("orders", "clicks");
  }

  @Test
  void findingsOfTheReleasedVersionAreUnknown() {
    PlanRun run =
        PlanRun.onFile("--grow orders-001=12 --json", FIXTURES + "release-3a2fe61/findings.jsonl");

    assertThat(run.status()).isEqualTo(2);
    for (String job : List.of("scanner", "twins", "billing", "strict", "audit")) {
      assertThat(run.job(job).outcome()).isEqualTo("unknown");
      assertThat(run.job(job).why()).contains("no state line");
    }
  }

  @ParameterizedTest
  @CsvSource({"SPARK_ASSIGN, LATER_KIND", "\"count\":4, \"count\":2000000000"})
  void aStateThatCannotBeReplayedCostsNoOtherJob(String good, String bad) {
    String findings = billing + billing.replace("billing", "odd").replace(good, bad);

    PlanRun run = PlanRun.onText("--limit 10m --json", findings);

    assertThat(run.job("odd").why()).contains("cannot be replayed");
    assertThat(run.job("billing").outcome()).isEqualTo("safe");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void aRepairIsNotPromisedWhileTheAgentCannotWork() {
    String failure =
        """
        {"version":1,"event":"found","time":"2026-03-01T10:00:01Z","job":"billing","run":"billing",\
        "stream":"stream-0","code":"CHECK_FAILED","level":"WARN","topic":"orders","subject":"ledger",\
        "message":"The ledger cannot be reached.","fix":"Check rollcall.ledger."}
        """;

    PlanRun.Job planned = PlanRun.onText(GROW + " --json", billing + failure).job("billing");

    assertThat(planned.outcome()).isEqualTo("unknown");
    assertThat(planned.why()).endsWith("The ledger cannot be reached.");
  }

  @Test
  void aLineThatWasLeftOutIsNeverAllClear() {
    PlanRun run = PlanRun.onText(GROW, billing + "{\"version\":99}\n");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Left out line 2");
  }

  @Test
  void aNameStaysText() {
    String name = "a\"b\nsafe      c";
    String findings = new RecordedJob(name, ReaderType.SPARK_ASSIGN).whole().findings();

    assertThat(PlanRun.onText(GROW, findings).out()).startsWith("repaired  a\"b safe");
    assertThat(PlanRun.onText(GROW + " --json", findings).job(name).outcome())
        .isEqualTo("repaired");
  }

  @Test
  void noLoginIsRecorded() {
    String findings =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .settings("ledger=zk://secret-host/path;zookeeper=secret-host;broker.config=/secret")
            .kafka("sasl.jaas.config", "password=secret")
            .kafka("fetch.max.bytes", "secret")
            .whole()
            .findings();

    assertThat(findings).contains("max.partition.fetch.bytes").doesNotContain("secret");
  }
}
