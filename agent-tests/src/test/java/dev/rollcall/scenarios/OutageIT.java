package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_10;
import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker or ZooKeeper that is down, hangs or denies access does not hold the job up. */
@FullTier
class OutageIT extends Scenario {
  /** Far above rollcall.timeout, and below the minute that the Kafka client would wait. */
  private static final Duration BEFORE_THE_CLIENT_GIVES_UP = Duration.ofSeconds(55);

  private static final Map<String, String> RAISED = Map.of("max.message.bytes", "5000000");

  @ParameterizedTest
  @ValueSource(strings = {"down", "hanging"})
  void broker(String fault) {
    Broker broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    Topic orders = grownTopic(broker, "orders");
    Runnable breakIt = fault.equals("down") ? broker::stop : broker::freeze;
    Runnable mendIt = fault.equals("down") ? broker::start : broker::thaw;
    breakIt.run();

    RunningJob job =
        consumer(CLIENT_3_9, broker, orders).rollcall("discovery.interval", "1s").start();

    job.await("the job to poll", BEFORE_THE_CLIENT_GIVES_UP, () -> job.batches().size() >= 10);
    job.awaitFinding("CHECK_FAILED");
    assertThat(job.codes()).doesNotContain("STREAM_OK");
    mendIt.run();
    Outcome.of(job.awaitRecords(100).awaitIdle(), orders).readAll();
  }

  @Test
  void brokerThatDeniesTheLimit() throws Exception {
    Broker broker =
        workspace.privateBroker(
            KAFKA_2_8,
            Map.of(
                "authorizer.class.name",
                "kafka.security.authorizer.AclAuthorizer",
                "allow.everyone.if.no.acl.found",
                "true"));
    Topic orders = broker.createTopic("orders", 4, RAISED).produce(25);
    AclBinding onlyRead =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, orders.name(), PatternType.LITERAL),
            new AccessControlEntry(
                "User:ANONYMOUS", "*", AclOperation.READ, AclPermissionType.ALLOW));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      admin.createAcls(List.of(onlyRead)).all().get();
    }

    assertRepairedWithNoLimit(consumer(CLIENT_3_9, broker, orders), orders);
  }

  @ParameterizedTest
  @ValueSource(strings = {"down", "hanging"})
  void zooKeeper(String fault) {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 4, RAISED).produce(25);
    workspace.store(SPARK_1_6, broker).seed(orders, 0, 1);
    ZooKeeper broken = workspace.privateZooKeeper(KAFKA_0_8);
    Runnable breakIt = fault.equals("down") ? broken::stop : broken::freeze;
    breakIt.run();

    assertRepairedWithNoLimit(
        workspace
            .directStream(SPARK_1_6, broker)
            .topics(orders)
            .withAgent()
            .rollcall("timeout", "2s")
            .rollcall("zookeeper", broken.address()),
        orders);
  }

  @Test
  void zooKeeperThatDeniesTheLimit() throws Exception {
    Broker broker = Brokers.shared(KAFKA_0_10);
    Topic orders = broker.createTopic("orders", 4, RAISED).produce(25);
    broker
        .zooKeeper()
        .client()
        .setACL()
        .withACL(List.of(new ACL(ZooDefs.Perms.ADMIN, ZooDefs.Ids.ANYONE_ID_UNSAFE)))
        .forPath("/config/topics/" + orders);
    // The broker is shared, and gets the right back.
    workspace.own(
        () ->
            broker
                .zooKeeper()
                .client()
                .setACL()
                .withACL(ZooDefs.Ids.OPEN_ACL_UNSAFE)
                .forPath("/config/topics/" + orders));

    assertRepairedWithNoLimit(
        consumer(CLIENT_0_10, broker, orders).rollcall("zookeeper", broker.zooKeeper().address()),
        orders);
  }

  private Job consumer(Stack client, Broker broker, Topic topic) {
    return workspace
        .job(client, Program.PLAIN_CONSUMER, broker)
        .assign(topic, 0, 1)
        .withAgent()
        .rollcall("topics", topic)
        .rollcall("timeout", "2s");
  }

  private static void assertRepairedWithNoLimit(Job guarded, Topic topic) {
    RunningJob job = guarded.rollcall("discovery.interval", "1s").start();

    Outcome.of(job.awaitRecords(100).awaitIdle(), topic).readAll();
    job.awaitFinding("LIMIT_UNKNOWN", topic);
    assertThat(job.codes()).doesNotContain("STREAM_OK");
  }
}
