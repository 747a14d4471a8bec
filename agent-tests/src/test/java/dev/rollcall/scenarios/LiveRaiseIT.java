package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.SecuredKafka;
import dev.rollcall.harness.StandaloneCluster;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** The limit is raised under a running Spark 2.1 job, whose executors have cached consumers. */
@FullTier
class LiveRaiseIT extends Scenario {
  private static final int TWO_MB = 2_000_000;
  private static final String TOO_LARGE = "RecordTooLargeException";

  @Test
  void localModeKeepsItsGroupsAndItsCheckpoint() throws Exception {
    SecuredKafka kafka = new SecuredKafka(workspace);
    Broker broker = kafka.broker();
    allowOnlyGroups(broker, workspace.group(), "spark-executor-" + workspace.group());
    Topic images = broker.createTopic("images", 2).produce(1);
    kafka.allow(AclOperation.READ, images);
    kafka.allow(AclOperation.DESCRIBE_CONFIGS, images);
    Job job = kafka.loggedIn(job("guarded", broker, images)).checkpointed();

    RunningJob guarded = raising(job).start();
    raiseTheLimit(images, kafka.loggedIn(job("alone", broker, images)).start(), guarded);
    guarded.stop();

    long stoppedAt = images.endOffset(0);
    images.produceSized(1, TWO_MB, 0);
    RunningJob withoutAgent = job.start().awaitRecords(1).awaitIdle();
    images.produceSized(1, TWO_MB, 0);
    assertThat(withoutAgent.awaitRecords(2).awaitIdle().records())
        .isEqualTo(images.recordsFrom(0, stoppedAt));
  }

  @Test
  void executorsWithoutTheAgentReadTheRecordAtTheFirstTry() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = broker.createTopic("images", 2).produce(1);
    StandaloneCluster cluster = new StandaloneCluster(workspace, SPARK_2_1);
    // A third try of a task would get a new consumer by itself.
    String tries = "spark.task.maxFailures";

    raiseTheLimit(
        images,
        cluster.submit(job("alone", broker, images).conf(tries, 1)),
        cluster.submit(raising(job("guarded", broker, images).conf(tries, 1))));

    assertThat(cluster.executorLines())
        .anyMatch(line -> line.contains(TOO_LARGE))
        .noneMatch(line -> line.startsWith("Rollcall"));
  }

  private static void raiseTheLimit(Topic images, RunningJob alone, RunningJob guarded) {
    List<String> small = images.records();
    alone.awaitRecords(small);
    guarded.awaitRecords(small);

    images.configure("max.message.bytes", 5_000_000);
    guarded.awaitFinding("FETCH_RAISED", "5,000,000");
    images.produceSized(1, TWO_MB, 0).produce(1, 0);

    alone.awaitLine(TOO_LARGE);
    alone.kill();
    assertThat(alone.largestRecord()).isLessThan(TWO_MB);
    Outcome.of(guarded.awaitRecords(images.records()).awaitIdle(), images).readAll();
    assertThat(guarded.largestRecord()).isEqualTo(TWO_MB);
    assertThat(guarded.codes()).doesNotContain("RECORD_TOO_LARGE", "CHECK_FAILED");
  }

  private Job job(String name, Broker broker, Topic topic) {
    return StaleJob.named(name, workspace, SPARK_2_1, broker, topic).kafka("client.id", name);
  }

  private static Job raising(Job job) {
    return job.withAgent().rollcall("fetch", "raise").rollcall("discovery.interval", "1s");
  }

  private static void allowOnlyGroups(Broker broker, String... groups) throws Exception {
    try (Admin admin =
        Admin.create(Map.<String, Object>of("bootstrap.servers", broker.bootstrapServers()))) {
      assertThat(admin.deleteAcls(List.of(readGroup("*").toFilter())).all().get()).hasSize(1);
      admin.createAcls(Stream.of(groups).map(LiveRaiseIT::readGroup).toList()).all().get();
    }
  }

  private static AclBinding readGroup(String group) {
    return new AclBinding(
        new ResourcePattern(ResourceType.GROUP, group, PatternType.LITERAL),
        new AccessControlEntry("User:reader", "*", AclOperation.READ, AclPermissionType.ALLOW));
  }
}
