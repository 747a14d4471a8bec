package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Follows {@code docs/guides/removal.md}, and tries each answer of the audit without the agent. */
@FullTier
class RemovalIT extends AuditScenario {
  @Test
  void aStoreThatDropsRowsIsMendedFromTheLedgerWithNothingReadTwice() throws IOException {
    Topic orders = grownTopic(broker, "orders");
    OffsetStore store = workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);
    Job job = sqlStoreJob(SPARK_2_4, broker, store);
    runRecorded(job, orders, orders.records());
    assertNeedsAgent("unknown", "Restart it once");
    runRecorded(job, orders, oneMore(orders));
    assertNeedsAgent("yes", "partitions 2-3", "check --complete");

    insertTheRowsThatCheckPrints(store, orders);
    runRecorded(job, orders, oneMore(orders));

    assertNeedsAgent("no");
    runBare(job, oneMore(orders));
  }

  @Test
  void aCheckpointLeavesTheAnswerOpenUntilAStartWithoutIt() {
    Topic orders = grownTopic(broker, "orders");
    workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);
    Job job = workspace.directStream(SPARK_2_4, broker).topics(orders).rollcall("ledger", "off");
    runRecorded(job.checkpointed(), orders, orders.records());
    runRecorded(job.checkpointed(), orders, oneMore(orders));
    assertNeedsAgent("unknown", "Its checkpoint holds partitions 2-3");

    runRecorded(job, orders, oneMore(orders));

    assertNeedsAgent("no");
    runBare(job, oneMore(orders));
  }

  @Test
  void aRaisedFetchSizeIsNeededUntilTheJobSetsItItself() {
    Topic images = broker.createTopic("images", 1, Map.of("max.message.bytes", "5000000"));
    Job job =
        workspace
            .job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker)
            .assign(images, 0)
            .rollcall("fetch", "raise");
    runRecorded(job, images, images.produceSized(1, 2_000_000).records());
    assertNeedsAgent("yes", "max.partition.fetch.bytes=5000000");
    images.produceSized(1, 2_000_000);
    job.start().awaitLine("RecordTooLargeException");

    Job mended = job.kafka("max.partition.fetch.bytes", 5_000_000);
    runRecorded(mended, images, images.recordsFrom(0, 1));

    assertNeedsAgent("no");
    runBare(mended, images.produceSized(1, 2_000_000).recordsFrom(0, 2));
  }

  @Test
  void aShareIsNeededWhileTheJobsOwnListGoesBeyondIt() {
    Topic orders = grownTopic(broker, "orders");
    Job half =
        workspace
            .job(CLIENT_2_8, Program.PLAIN_CONSUMER, broker)
            .assign(orders, 0, 1)
            .rollcall("share", orders + ":0-1");
    Job whole = half.assign(orders, 2, 3);
    runRecorded(whole, orders, orders.records(0, 1));
    assertNeedsAgent("yes", "rollcall.share", "partitions 2-3");
    runBare(whole, orders.records(2, 3));

    runRecorded(half, orders, oneMore(orders, 0, 1));

    assertNeedsAgent("no");
    runBare(half, oneMore(orders, 0, 1));
  }

  @Test
  void aWidenedQueryIsGivenTheListThatLetsItDoWithoutTheAgent() {
    Topic orders = grownTopic(broker, "orders");
    Job query =
        workspace
            .job(SPARK_2_4, Program.testJob("StructuredJob"), broker)
            .platform(SPARK_2_4.sparkModule("spark-sql"))
            .library(SPARK_2_4.sparkModule("spark-sql-kafka-0-10"))
            .checkpointed()
            .rollcall("topics", orders);
    String list = "{\"" + orders + "\":[0,1,2,3]}";
    runQuery(recorded(query).arg("assign", list.replace(",2,3", "")), orders, orders.records());
    assertNeedsAgent("yes", list.replace("\"", "\\\""));

    Job mended = query.arg("assign", list);
    runQuery(recorded(mended), orders, oneMore(orders));

    assertNeedsAgent("no");
    assertThat(audit().records(orders, "processed")).isEqualTo(orders.records());
    List<String> last = oneMore(orders);
    assertThat(mended.start().awaitRecords(last).records()).hasSameElementsAs(last);
  }

  /** A query runs no empty batches, so only its recorded state shows that it is done. */
  private void runQuery(Job query, Topic orders, List<String> records) {
    RunningJob running = query.start().awaitRecords(records);
    awaitRecorded(running, orders, records);
    running.stop();
    assertThat(running.records()).containsExactlyInAnyOrderElementsOf(records);
  }

  private void insertTheRowsThatCheckPrints(OffsetStore store, Topic orders) throws IOException {
    List<String> rows = new ArrayList<>();
    store
        .offsets(orders)
        .forEach((number, offset) -> rows.add(orders + "," + number + "," + offset));
    Path export = Files.write(workspace.file("offsets.csv"), rows);
    String completed =
        Rollcall.check(workspace, 1, broker, "--complete", "--offsets=" + export, "--job=billing");
    Pattern.compile("(?m)^" + orders + ",(\\d+),(\\d+)$")
        .matcher(completed)
        .results()
        .forEach(
            row -> store.put(orders, Integer.parseInt(row.group(1)), Long.parseLong(row.group(2))));
  }
}
