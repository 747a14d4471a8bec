package dev.rollcall.core.sizes;

import static dev.rollcall.model.client.Fetcher.Kind.KAFKA_CONSUMER;
import static dev.rollcall.model.client.Fetcher.Kind.SCALA_DIRECT;
import static dev.rollcall.model.client.Fetcher.Kind.SCALA_RECEIVER;
import static dev.rollcall.model.client.FetchingJvms.Kind.PLAIN_JVM;
import static dev.rollcall.model.client.FetchingJvms.Kind.SPARK_EXECUTORS;
import static dev.rollcall.model.client.FetchingJvms.Kind.SPARK_LOCAL;
import static dev.rollcall.model.findings.Code.FETCH_BELOW_LIMIT;
import static dev.rollcall.model.findings.Code.FETCH_TOO_SMALL;
import static dev.rollcall.model.findings.Code.LIMIT_UNKNOWN;
import static dev.rollcall.model.findings.Code.PARALLELISM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeRulesTest {
  private static final long MB = 1 << 20;
  private static final Settings WARN = Settings.defaults();
  private static final Settings RAISE = new Settings(Map.of("fetch", "raise"));
  private static final Fetcher OLD = fetcher(SCALA_DIRECT, Map.of(), null);
  private static final Fetcher MODERN = fetcher(KAFKA_CONSUMER, Map.of(), null);

  @Test
  void anOldClientBelowTheLimitIsToldTheExactSetting() {
    assertThat(judge(OLD, limit(5_000_000), WARN).findings())
        .extracting(Finding::line)
        .containsExactly(
            "FETCH_TOO_SMALL orders accepts records of up to 5,000,000 bytes, but fetch.message.max.bytes is 1,048,576."
                + " The client is older than 0.10.1, so a larger record will stop the job."
                + " Set fetch.message.max.bytes=5000000 in the job's Kafka settings, or run with -Drollcall.fetch=raise.");
  }

  @Test
  void theDefaultsTwelveBytesMatterOnlyWhereARecordCanBlock() {
    assertThat(codes(judge(MODERN, limit(1_048_588), WARN))).isEmpty();
    assertThat(codes(judge(MODERN, limit(1_048_589), WARN))).containsExactly(FETCH_BELOW_LIMIT);
    assertThat(codes(judge(OLD, limit(1_048_588), WARN))).containsExactly(FETCH_BELOW_LIMIT);
    assertThat(codes(judge(OLD, limit(1_048_589), WARN))).containsExactly(FETCH_TOO_SMALL);
    assertThat(codes(judge(OLD, limit(MB), WARN))).isEmpty();
    assertThat(codes(judge(MODERN, onBroker(2 * MB, false, true, 0, 0), WARN)))
        .containsExactly(FETCH_TOO_SMALL);
  }

  @Test
  void theTwelveBytesAreCalledNarrowOnlyWhereTheLimitIsCertain() {
    assertThat(judge(OLD, limit(1_048_588), WARN).findings().get(0).message())
        .contains("would stop the job", "1,048,577 to 1,048,588 bytes");
    TopicLimits doubtful =
        new TopicLimits(1_048_588, false, "", "ZooKeeper is away", false, BrokerLimits.UNKNOWN);
    assertThat(codes(judge(OLD, doubtful, WARN))).containsExactly(LIMIT_UNKNOWN);
    assertThat(judge(OLD, limit(1_048_588), RAISE).raiseTo()).isEqualTo(1_048_588);
  }

  @Test
  void aRaiseSaysWhichBatchesItCannotReach() {
    Fetcher spark =
        fetcher(KAFKA_CONSUMER, Map.of(), new FetchingJvms(SPARK_LOCAL, 512 * MB, 0, 4));
    assertThat(judge(spark, limit(2 * MB), RAISE).raised().message()).contains("has begun");
    assertThat(judge(MODERN, limit(2 * MB), RAISE).raised().message()).doesNotContain("batch");
  }

  @Test
  void aLimitThatIsUnknownOrInDoubtIsNeverFine() {
    for (long limit : new long[] {0, 1000}) {
      TopicLimits doubtful =
          new TopicLimits(limit, false, "", "ZooKeeper is away", false, BrokerLimits.UNKNOWN);
      assertThat(judge(OLD, doubtful, RAISE).findings())
          .singleElement()
          .asString()
          .contains("LIMIT_UNKNOWN", "ZooKeeper is away", "rollcall.fetch.limit");
    }
  }

  @Test
  void raisesToABlockingOrRememberedRecordWhenTheLimitIsUnknown() {
    List<LargeRecord> found = List.of(new LargeRecord(new Partition("orders", 1), 40, 3 * MB));
    Map<String, TopicLimits> unknown = Map.of("orders", limit(0));
    SizeVerdict verdict = SizeRules.judge(OLD, unknown, Map.of(), true, found, 2 * MB, RAISE);
    assertThat(verdict.raiseTo()).isEqualTo(3 * MB);
    assertThat(verdict.findings().get(0).numbers())
        .isEqualTo(Map.of("partition", 1L, "offset", 40L, "fetchSize", MB, "sizeNeeded", 3 * MB));
    assertThat(SizeRules.judge(OLD, unknown, Map.of(), true, List.of(), 2 * MB, RAISE).raiseTo())
        .isEqualTo(2 * MB);

    Fetcher raised = fetcher(SCALA_DIRECT, Map.of(OLD.property(), "" + 3 * MB), null);
    assertThat(codes(SizeRules.judge(raised, unknown, Map.of(), true, found, 0, RAISE)))
        .containsExactly(LIMIT_UNKNOWN);
  }

  @Test
  void aRecordOfUntoldSizeIsNotCalledSolved() {
    List<LargeRecord> found = List.of(new LargeRecord(new Partition("orders", 0), 7, 0));
    Finding finding =
        SizeRules.judge(OLD, Map.of("orders", limit(2 * MB)), Map.of(), true, found, 0, RAISE)
            .findings()
            .get(0);
    assertThat(finding.line()).contains("partition 0 at offset 7.").doesNotContain("enough");
    assertThat(finding.numbers()).doesNotContainKey("sizeNeeded");
  }

  @Test
  void followersMatterOnlyOnOldBrokersWithReplicas() {
    Fetcher roomy = fetcher(KAFKA_CONSUMER, Map.of("max.partition.fetch.bytes", 9 * MB), null);
    assertThat(judge(roomy, onBroker(9 * MB, true, true, 8 * MB, MB), WARN).findings())
        .extracting(Finding::subject)
        .containsExactly("socket.request.max.bytes", "replica.fetch.max.bytes");
    assertThat(codes(judge(roomy, onBroker(9 * MB, false, true, 0, MB), WARN))).isEmpty();
    assertThat(codes(judge(roomy, onBroker(9 * MB, true, false, 0, MB), WARN))).isEmpty();
  }

  @Test
  void noRaiseGetsAnOldClientPastTheBrokersResponseSize() {
    BrokerLimits broker = new BrokerLimits(false, 0, 0, 55 * MB);
    TopicLimits above = new TopicLimits(56 * MB, false, "", "", false, broker);
    assertThat(judge(OLD, above, RAISE).findings())
        .extracting(Finding::subject)
        .containsExactly("fetch.max.bytes");
    assertThat(codes(judge(MODERN, above, RAISE))).isEmpty();
    assertThat(codes(judge(OLD, new TopicLimits(55 * MB, false, "", "", false, broker), RAISE)))
        .isEmpty();
  }

  @Test
  void theProducersEndIsJudgedBeforeCompression() {
    assertThat(SizeChain.producerLinks("orders", limit(1_048_588), MB, false)).isEmpty();
    assertThat(SizeChain.producerLinks("orders", limit(1_000_012), MB, false)).isEmpty();
    assertThat(SizeChain.producerLinks("orders", limit(5 * MB), MB, true)).hasSize(1);
    assertThat(SizeChain.producerLinks("orders", limit(5 * MB), 6 * MB, false)).hasSize(1);
    assertThat(SizeChain.producerLinks("orders", limit(5 * MB), 6 * MB, true)).isEmpty();
    assertThat(SizeChain.producerLinks("orders", limit(0), 6 * MB, false)).isEmpty();
  }

  @Test
  void namesThePropertyThatCounts() {
    Map<String, ?> mixed = Map.of("fetch.max.bytes", 1, "fetch.message.max.bytes", " 9000000 ");
    assertThat(judge(fetcher(KAFKA_CONSUMER, mixed, null), limit(MB), WARN).findings())
        .singleElement()
        .asString()
        .contains("sets fetch.message.max.bytes", "Set max.partition.fetch.bytes");
    assertThat(judge(fetcher(SCALA_DIRECT, mixed, null), limit(8 * MB), WARN).findings())
        .extracting(Finding::subject)
        .containsExactly("fetch.max.bytes");
  }

  @Test
  void theHeapIsJudgedWithTheRaisedSize() {
    Fetcher receiver =
        fetcher(SCALA_RECEIVER, Map.of(), new FetchingJvms(SPARK_EXECUTORS, 1024 * MB, 2, 2));
    Finding heap = judge(receiver, limit(100 * MB), RAISE).findings().get(0);
    assertThat(heap.numbers()).containsEntry("worstCaseBytes", 1200 * MB);
    assertThat(heap.fix()).contains("--executor-memory 3g", "queued.max.message.chunks=1");

    Fetcher direct = fetcher(SCALA_DIRECT, Map.of(), new FetchingJvms(SPARK_LOCAL, 512 * MB, 0, 4));
    assertThat(judge(direct, limit(100 * MB), RAISE).findings().get(0).fix())
        .contains("--driver-memory 1g");
    assertThat(codes(judge(direct, limit(64 * MB), RAISE))).isEmpty();
  }

  @Test
  void onlyAConsumerThatARecordCanBlockNeedsHeapForIt() {
    Fetcher plain = fetcher(KAFKA_CONSUMER, Map.of(), new FetchingJvms(PLAIN_JVM, 256 * MB, 0, 0));
    assertThat(codes(judge(plain, limit(100 * MB), RAISE))).isEmpty();
    assertThat(codes(judge(plain, onBroker(100 * MB, false, true, 0, 0), RAISE)))
        .containsExactly(FETCH_TOO_SMALL);
  }

  @ParameterizedTest
  @CsvSource({"4096, 57671680, fetch.max.bytes", "256, 0, fill the heap"})
  void aSizeThatWouldHarmAWideConsumerIsNotAdvised(long heap, long response, String harm) {
    Fetcher plain =
        new KafkaSettings(Map.of())
            .fetcher(KAFKA_CONSUMER, true, 0, new FetchingJvms(PLAIN_JVM, heap * MB, 0, 0));
    TopicLimits limits =
        new TopicLimits(
            10 * MB,
            Cleanup.NOT_COMPACTED,
            Retention.FOR_EVER,
            "",
            "",
            false,
            new BrokerLimits(false, 0, 0, response));

    SizeVerdict verdict =
        SizeRules.judge(
            plain,
            Map.of("images", limits),
            Map.of("images", 48),
            true,
            List.of(),
            0,
            Settings.defaults());

    assertThat(verdict.findings().get(0).fix())
        .contains("-Drollcall.fetch=raise", "Do not set", harm);
  }

  @Test
  void onlyParallelismRemainsWithTheFetchCheckOff() {
    Settings off = new Settings(Map.of("fetch", "off"));
    for (int executors = 0; executors <= 5; executors++) {
      Fetcher direct =
          fetcher(
              SCALA_DIRECT,
              Map.of("fetch.size", 1),
              new FetchingJvms(SPARK_EXECUTORS, MB, executors, 2));
      assertThat(codes(judge(direct, limit(9 * MB), off)))
          .isEqualTo(executors == 1 || executors == 5 ? List.of(PARALLELISM) : List.of());
    }
  }

  @Test
  void anExcludedTopicIsNeitherJudgedNorRaisedFor() {
    SizeVerdict verdict =
        judge(OLD, limit(9 * MB), new Settings(Map.of("fetch", "raise", "exclude", "ord*")));
    assertThat(verdict.findings()).isEmpty();
    assertThat(verdict.raiseTo()).isZero();
  }

  @Property(seed = "1", tries = 300)
  void aRaiseNeverLowersAndSettlesInOneStep(
      @ForAll Fetcher.Kind kind,
      @ForAll @IntRange(min = 1) int size,
      @ForAll @LongRange(max = 1L << 33) long limit) {
    String property = fetcher(kind, Map.of(), null).property();
    SizeVerdict verdict = judge(fetcher(kind, Map.of(property, size), null), limit(limit), RAISE);
    long needed = Math.min(limit, Integer.MAX_VALUE);
    assertThat(verdict.raiseTo()).isEqualTo(size < needed ? needed : 0);
    assertThat(verdict.raised() != null).isEqualTo(size < needed);
    assertThat(codes(verdict)).doesNotContain(FETCH_TOO_SMALL, FETCH_BELOW_LIMIT);

    SizeVerdict again =
        judge(fetcher(kind, Map.of(property, Math.max(size, needed)), null), limit(limit), RAISE);
    assertThat(again.raiseTo()).isZero();
    assertThat(again.findings().toString()).isEqualTo(verdict.findings().toString());
  }

  @Property(seed = "2")
  void raisesOnlyWhenAskedAllowedAndAble(
      @ForAll Mode mode, @ForAll boolean asked, @ForAll boolean able) {
    Settings settings =
        new Settings(Map.of("mode", mode.keyword(), "fetch", asked ? "raise" : "warn"));
    SizeVerdict verdict =
        judge(new Fetcher(SCALA_DIRECT, Map.of(), true, able, 0, null), limit(2 * MB), settings);
    boolean raises = mode == Mode.REPAIR && asked && able;
    assertThat(verdict.raiseTo()).isEqualTo(raises ? 2 * MB : 0);
    assertThat(codes(verdict).contains(FETCH_TOO_SMALL)).isEqualTo(!raises);
  }

  @Property(seed = "3", tries = 300)
  void theAdvisedHeapEndsTheWarning(
      @ForAll Fetcher.Kind kind,
      @ForAll FetchingJvms.Kind where,
      @ForAll @IntRange(min = 1) int size,
      @ForAll @IntRange(max = 64) int cores) {
    Finding heap =
        Capacity.heap(fetcher(kind, Map.of(), new FetchingJvms(where, 1, 1, cores)), size, 50, true)
            .orElseThrow();
    // A JVM reports a heap that is up to an eighth below its -Xmx.
    long reported = heap.numbers().get("heapNeededBytes") / 8 * 7;
    assertThat(
            Capacity.heap(
                fetcher(kind, Map.of(), new FetchingJvms(where, reported, 1, cores)),
                size,
                50,
                true))
        .isEmpty();
  }

  private static Fetcher fetcher(Fetcher.Kind kind, Map<String, ?> settings, FetchingJvms workers) {
    return new Fetcher(kind, settings, kind != KAFKA_CONSUMER, true, 1, workers);
  }

  private static TopicLimits limit(long bytes) {
    return new TopicLimits(bytes, false);
  }

  private static TopicLimits onBroker(
      long limit, boolean replicated, boolean old, long request, long replicaFetch) {
    return new TopicLimits(
        limit, false, "", "", replicated, new BrokerLimits(old, request, replicaFetch, 0));
  }

  private static SizeVerdict judge(Fetcher fetcher, TopicLimits limits, Settings settings) {
    return SizeRules.judge(
        fetcher, Map.of("orders", limits), Map.of("orders", 4), true, List.of(), 0, settings);
  }

  private static List<Code> codes(SizeVerdict verdict) {
    return verdict.findings().stream().map(Finding::code).toList();
  }
}
