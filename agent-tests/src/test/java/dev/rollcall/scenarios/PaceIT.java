package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.benchmark.RequestTap;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cue;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** An added partition's backlog comes in at a pace that the job survives. */
class PaceIT extends LifeScenario {
  private static final Pattern COLLECTED =
      Pattern.compile("Collected (\\d+) from \\S+/(\\d+)/(\\d+)");

  /** More than one look and the check that it sets off, so the agent has moved on from both. */
  private static final int OFFSET_REQUESTS_UNTIL_PLANNED = 10;

  /** What one batch collected from one partition. */
  private record Slice(long from, long count) {
    long until() {
      return from + count;
    }
  }

  @FullTier
  @Test
  void twoMillionRecordsPassThroughHalfAGigabyte() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    // Small enough to be read, so the heap gives out at once when they are serialized. Larger
    // records would cost minutes of garbage collection first.
    Topic orders = broker.createTopic("orders", 2).produceSized(2_000_000, 32, 1);
    Job job =
        sqlStoreJob(SPARK_2_4, broker, workspace.store(SPARK_2_4, broker).seed(orders, 0))
            .arg("store", "merge")
            .arg("summary", true)
            .heap("512m")
            .withAgent();

    RunningJob flooded = job.rollcall("catchup.rate", 0).rollcall("ledger", "off").start();
    flooded.await(
        "the heap to give out",
        Duration.ofMinutes(5),
        () -> flooded.output().contains("OutOfMemoryError"));
    flooded.kill();
    assertThat(slices(flooded, 1)).isEmpty();

    Job paced = job.rollcall("catchup.rate", 100_000);
    RunningJob first = paced.start();
    first.awaitFinding("PARTITIONS_ADDED", orders, "2,000,000 records waiting");
    orders.produce(5, 0);
    first.await("the old partition to flow", () -> !slices(first, 0).isEmpty());
    first.awaitBatches(2).kill();
    assertThat(reached(first)).isBetween(50_000L, 1_500_000L);
    assertThat(first.codes()).doesNotContain("CAUGHT_UP");

    // The store now holds the partition, so only the ledger knows that it is still behind.
    RunningJob second = paced.start();
    second.await("the backlog's end", Duration.ofMinutes(5), () -> reached(second) == 2_000_000);
    second.awaitFinding("CAUGHT_UP", orders, "partition 1");

    assertUnbrokenAndPaced(slices(first, 1), 0);
    assertUnbrokenAndPaced(slices(second, 1), reached(first));
    broker.admin().deleteTopic(orders.name());
  }

  @FullTier
  @Test
  void stricterLimitOfTheJobHolds() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 2).produce(60, 1);
    workspace.store(SPARK_1_6, broker).seed(orders, 0);
    Job limited =
        workspace
            .directStream(SPARK_1_6, broker)
            .conf("spark.streaming.kafka.maxRatePerPartition", 20);

    RunningJob job = limited.topics(orders).withAgent().rollcall("catchup.rate", 60).start();

    assertReadsExactly(job, orders.records());
    assertThat(Collections.max(job.batches())).isEqualTo(10);
    job.awaitFinding("CAUGHT_UP", orders);
  }

  @Test
  void backlogShrinksUnderAnInflowAboveTheRate() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 2).produce(40, 1);
    workspace.store(SPARK_1_6, broker).seed(orders, 0);
    Job slow = workspace.directStream(SPARK_1_6, broker).rollcall("catchup.rate", 8);
    RunningJob job = slow.topics(orders).withAgent().start();
    job.awaitFinding("PARTITIONS_ADDED", orders, "40 records waiting");
    Traffic traffic = traffic(orders, 1);

    job.awaitFinding("CAUGHT_UP", orders);

    traffic.close();
    assertReadsExactly(job, orders.records());
    assertThat(Collections.max(job.batches())).as("more than the rate's 4").isGreaterThan(4);
  }

  @FullTier
  @Test
  void paceOutlastsARewind() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 2).produce(5, 0).produce(2000, 1);
    OffsetStore store = workspace.store(SPARK_1_6, broker).seed(orders, 0);
    Job slow =
        workspace
            .directStream(SPARK_1_6, broker)
            .topics(orders)
            .withAgent()
            .rollcall("catchup.rate", 20);
    RunningJob first = slow.start().awaitRecords(25).awaitBatches(2);
    defaultLedger().awaitLine(orders, "own=0:5");
    first.stop();
    assertThat(store.offsets(orders)).containsEntry(0, 5L).containsKey(1);

    store.put(orders, 0, 0);
    RunningJob rewound = slow.start().awaitRecords(orders.records(0)).awaitBatches(2);

    assertThat(Collections.max(rewound.batches()))
        .as("the rewound 5, and 10 of the backlog")
        .isEqualTo(15);
  }

  @FullTier
  @Test
  void retentionOvertakesTheBacklogAndTheJobLives() {
    RequestTap tap = new RequestTap(workspace);
    Broker broker = tap.broker();
    Topic orders = broker.createTopic("orders", 2).produce(1000, 1);
    OffsetStore store = workspace.store(SPARK_2_4, broker).seed(orders, 0);
    Cue secondBatch = new Cue(workspace.file("second-batch"));
    Job slow =
        sqlStoreJob(SPARK_2_4, broker, store)
            .kafka("bootstrap.servers", tap.address())
            .arg("batch", 6000)
            .arg("secondBatchAt", secondBatch)
            .rollcall("catchup.rate", 5);
    RunningJob job = slow.withAgent().start().awaitRecords(30);
    List<String> read = job.records();

    // A batch that is already planned cannot be saved, so the next waits until the agent has
    // looked.
    orders.deleteRecordsBefore(1, 980);
    tap.forget();
    job.await(
        "the agent to look at the log's start, time and again",
        () ->
            Collections.frequency(tap.requests(), "ListOffsets") >= OFFSET_REQUESTS_UNTIL_PLANNED);
    secondBatch.give();

    job.awaitFinding("RECORDS_EXPIRED", orders, (980 - read.size()) + " offsets", "log's start");
    job.awaitRecords(orders.recordsFrom(1, 980)).awaitFinding("CAUGHT_UP", orders);
    assertThat(job.records()).isEqualTo(all(read, orders.recordsFrom(1, 980)));
  }

  private static void assertUnbrokenAndPaced(List<Slice> slices, long reachedBefore) {
    assertThat(slices.get(0).from()).isBetween(reachedBefore - 50_000, reachedBefore);
    for (int i = 1; i < slices.size(); i++) {
      assertThat(slices.get(i).from()).isEqualTo(slices.get(i - 1).until());
    }
    assertThat(slices).allMatch(slice -> slice.count() <= 50_000);
  }

  private static long reached(RunningJob job) {
    return slices(job, 1).stream().mapToLong(Slice::until).max().orElse(0);
  }

  private static List<Slice> slices(RunningJob job, int partition) {
    return COLLECTED
        .matcher(job.output())
        .results()
        .filter(line -> Integer.parseInt(line.group(2)) == partition)
        .map(line -> new Slice(Long.parseLong(line.group(3)), Long.parseLong(line.group(1))))
        .toList();
  }
}
