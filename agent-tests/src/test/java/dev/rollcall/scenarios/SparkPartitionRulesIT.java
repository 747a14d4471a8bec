package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which subsets of a Spark stream are widened. One job reads a topic for each case. */
class SparkPartitionRulesIT extends Scenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Cases(always = "SPARK_2_4, NewConnectorJob", full = "SPARK_2_4_KAFKA_0_8, OldConnectorJob")
  void eachShapeOfSubset(Stack spark, String program) {
    Topic excluded = grownTopic(broker, "excluded");
    Topic whole = grownTopic(broker, "whole");
    Topic named = grownTopic(broker, "named");
    Topic compacted =
        broker.createTopic("compacted", 4, Map.of("cleanup.policy", "compact")).produce(25);
    Topic trimmed = grownTopic(broker, "trimmed").deleteRecordsBefore(3, 10);
    Topic tail = grownTopic(broker, "tail");
    Topic holes = grownTopic(broker, "holes");
    Topic split = grownTopic(broker, "split");
    Topic halfSplit = grownTopic(broker, "half");
    Topic subclassed = grownTopic(broker, "subclassed");
    Topic partnered = grownTopic(broker, "partnered");
    workspace.job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, broker).assign(partnered, 2, 3).run(50);
    Job job =
        workspace
            .job(spark, Program.testJob(program), broker)
            .assign(excluded, 0, 1)
            .assign(whole, 0, 1, 2, 3)
            .assign(named, 1, 3)
            .assign(compacted, 0, 1)
            .assign(trimmed, 0, 1)
            .assign(partnered, 0, 1)
            .assign(tail, 2, 3)
            .assign(holes, 0, 2)
            .assign(split, 0, 1)
            .partitions("sibling", split, 2, 3)
            .assign(halfSplit, 0)
            .partitions("sibling", halfSplit, 1)
            .partitions("subclassed", subclassed, 0, 1)
            .kafka("offsets.storage", "kafka");

    Tier.onlyInFull(() -> assertThat(job.run(650).records()).hasSize(650));
    RunningJob run =
        job.withAgent()
            .rollcall("exclude", excluded)
            .rollcall("topics", "named-*")
            .startAndAwaitVerdict(840);

    Outcome.of(run, excluded).read(0, 1).unmentioned();
    Outcome.of(run, whole).readAll().leftAlone();
    // In local mode the executors' consumers are in this JVM too, and must not count as readers.
    Outcome.of(run, named).readAll().added();
    Outcome.of(run, compacted).read(0, 1).reported("rollcall.topics");
    Outcome.of(run, trimmed).read(trimmed.records(0, 1, 2), trimmed.recordsFrom(3, 10)).added();
    Outcome.of(run, partnered).read(0, 1).reported("Its group has commits there");
    Outcome.of(run, tail).read(2, 3).reported("rollcall.topics");
    Outcome.of(run, holes).read(0, 2).reported("rollcall.topics");
    Outcome.of(run, split).readAll().leftAlone();
    Outcome.of(run, halfSplit).readAll().added();
    Outcome.of(run, subclassed).readAll().added();
    run.awaitFinding("PARALLELISM", "4 partitions with 2 cores");
  }

  @FullTier
  @Test
  void scalaFormOfAssign() {
    Topic orders = grownTopic(broker, "orders");
    Job job =
        workspace
            .job(SPARK_2_1, Program.testJob("NewConnectorJob"), broker)
            .partitions("scala", orders, 0, 1);

    Outcome.of(job.withAgent().startAndAwaitVerdict(100), orders).readAll().added();
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_2_4, topics", "SPARK_3_5, pattern"})
  void everyPartitionButOffsetsOnlyForTheOldOnes(Stack spark, String subscription) {
    Topic listed = grownTopic(broker, "listed");
    Topic subscribed = grownTopic(broker, "subscribed");
    Topic fresh = grownTopic(broker, "fresh");
    Topic live = grownTopic(broker, "live");
    Job job =
        workspace
            .job(spark, Program.testJob("NewConnectorJob"), broker)
            .kafka("auto.offset.reset", "latest")
            .partitions("sibling", listed, 0, 1, 2, 3)
            .partitions("noOffset", listed, 2, 3)
            .partitions("sibling", fresh, 0, 1, 2, 3)
            .partitions("noOffset", fresh, 0, 1, 2, 3)
            .assign(live, 0, 1)
            .partitions("noOffset", live, 0, 1)
            .arg(subscription, subscribed)
            .partitions("withOffset", subscribed, 0, 1);

    RunningJob alone = job.kafka("group.id", workspace.group() + "-alone").run(100);
    Outcome.of(alone, listed).read(0, 1);
    Outcome.of(alone, subscribed).read(0, 1);

    RunningJob guarded = job.withAgent().startAndAwaitVerdict(200);
    Outcome.of(guarded, listed).readAll().added();
    Outcome.of(guarded, subscribed).readAll().added();
    Outcome.of(guarded, fresh).read(List.of(), List.of()).leftAlone();
    List<String> next = AuditScenario.oneMore(live);
    Outcome.of(guarded.awaitRecords(next), live).read(next, List.of()).added();
  }
}
