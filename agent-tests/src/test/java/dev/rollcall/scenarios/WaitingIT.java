package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A consumer that lists its partitions only at its start. Waiting for it must lose nothing. */
class WaitingIT extends ConsumerScenario {
  private static final Duration RETENTION = Duration.ofSeconds(24);
  private static final int RECORD_BYTES = 1000;
  private static final int RETAINED_RECORDS = 400;
  private static final Map<String, String> BY_SIZE =
      Map.of("retention.bytes", "" + RETAINED_RECORDS * RECORD_BYTES, "segment.bytes", "100000");

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "DEFAULTS"})
  void addedAtHalfTheRetentionTime(Guard guard) {
    Topic orders =
        broker.createTopic("orders", 2, Map.of("retention.ms", "" + RETENTION.toMillis()));
    Job job = habit("ListsOnceJob", guard).topics(orders);
    RunningJob first = settled(job, guard, orders);
    readToTheEnd(first, orders);

    Instant beforeGrowth = Instant.now();
    growUnnoticed(first, orders);

    if (guard.hasAgent()) {
      awaitVerdict(first, guard, orders);
      assertAddedAfterWaiting(first, orders);
      // Less a little, since the agent looks at intervals and may act at the last one before.
      assertThat(findings().found(orders, "PARTITIONS_ADDED").get(0).time())
          .isAfter(beforeGrowth.plus(RETENTION.dividedBy(2)).minusSeconds(2));
    } else {
      assertRestartComesTooLate(job, first, orders);
    }
  }

  @Cases(always = "DEFAULTS", full = "NO_AGENT")
  void addedAtHalfTheRetentionSize(Guard guard) {
    Topic orders = broker.createTopic("orders", 2, BY_SIZE).produce(EARLY);
    Job job = habit("ListsOnceJob", guard).topics(orders);
    RunningJob first = settled(job, guard, orders);

    first.freeze();
    orders.growTo(4).produceSized(RETAINED_RECORDS / 4, RECORD_BYTES, 2, 3);
    first.thaw();
    awaitVerdict(first, guard, orders);
    readToTheEnd(first, orders, 0, 1);
    assertOnceEach(orders.records(0, 1), first);

    // Up to three quarters of the retention, and on to well beyond it.
    for (int step = 0; step < 3; step++) {
      orders.produceSized(RETAINED_RECORDS / 2, RECORD_BYTES, 2, 3);
      if (guard.hasAgent()) {
        assertAddedAfterWaiting(first, orders);
      }
    }
    if (!guard.hasAgent()) {
      assertRestartComesTooLate(job, first, orders);
    }
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "DEFAULTS"})
  void partitionsThatWereWaitedForAreStillNewAtARestartUnderLatest(Guard guard) {
    Topic orders = broker.createTopic("orders", 2);
    Job job = habit("ListsOnceJob", guard).topics(orders).kafka("auto.offset.reset", "latest");
    RunningJob first = settled(job, guard, orders);
    flowUntilRead(first, orders, 0, 1);

    growUnnoticed(first, orders);
    List<String> early = orders.records(2, 3);
    awaitVerdict(first, guard, orders);
    first.awaitIdle().stop();
    RunningJob second = job.start().awaitIdle();
    flowUntilRead(second, orders, 2, 3);

    List<String> read = all(first.records(), second.records());
    if (guard.hasAgent()) {
      assertThat(read).containsAll(orders.records(2, 3)).doesNotHaveDuplicates();
      assertThat(findings().codes(orders)).contains("PARTITIONS_WAITING");
    } else {
      assertThat(read).doesNotContainAnyElementsOf(early);
    }
  }

  private void assertAddedAfterWaiting(RunningJob job, Topic orders) {
    assertThat(findings().codes(orders)).contains("PARTITIONS_WAITING");
    job.awaitRecords(orders.records()).awaitIdle();
    assertOnceEach(orders.records(), job);
    awaitFound(job, orders, "WARN", "PARTITIONS_ADDED");
    awaitFound(job, orders, "INFO", "CAUGHT_UP");
    assertThat(findings().codes(orders))
        .containsSubsequence("PARTITIONS_WAITING", "PARTITIONS_ADDED")
        .doesNotContain("RECORDS_EXPIRED");
    assertThat(findings().standing()).doesNotContain("PARTITIONS_WAITING");
    assertThat(findings().errors()).isEmpty();
  }

  private void assertRestartComesTooLate(Job job, RunningJob first, Topic orders) {
    TopicPartition added = new TopicPartition(orders.name(), 2);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      first.await(
          "retention to delete records",
          RETENTION.plus(Await.PATIENCE),
          () ->
              admin
                      .listOffsets(Map.of(added, OffsetSpec.earliest()))
                      .partitionResult(added)
                      .get()
                      .offset()
                  > 0);
    }
    first.stop();
    RunningJob second = job.start();
    readToTheEnd(second, orders);
    assertThat(all(first.records(), second.records())).doesNotContain(orders.records(2).get(0));
  }
}
