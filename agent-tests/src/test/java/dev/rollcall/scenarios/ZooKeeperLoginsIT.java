package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_3_9;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Unchecked.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Kdc;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The agent's ZooKeeper client in a JVM that is set up for a client of the job's own. */
@FullTier
class ZooKeeperLoginsIT extends LifeScenario {
  private static final String DIGEST =
      "org.apache.zookeeper.server.auth.DigestLoginModule required";
  private static final String SASL =
      "-Dzookeeper.authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider";
  private static final String OPEN = "anyone may 31";
  private static final String READABLE = "anyone may 1";

  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Topic orders = grownTopic(broker, "orders");
  private ZooKeeper zooKeeper;

  /** The first has ZooKeeper 3.4.6, and the second 3.8. */
  @ParameterizedTest
  @EnumSource(names = {"KAFKA_0_8", "KAFKA_3_9"})
  void aLoginOwnsItsJobsNodesAndOneThatIsRefusedIsDoneWithout(BrokerStack stack) {
    zooKeeper =
        workspace.privateZooKeeper(
            stack, SASL, jaas("Server", DIGEST + " user_ann=\"a\" user_bob=\"b\";"));
    assertWritesItsLedger(job("billing").jvmOption(password("ann", "wrong")), "billing");
    assertThat(rightsBelow("billing")).containsOnly(Set.of(OPEN));

    assertWritesItsLedger(job("billing").jvmOption(password("ann", "a")), "billing");
    assertWritesItsLedger(job("search").jvmOption(password("bob", "b")), "search");

    assertThat(rightsBelow("billing")).containsOnly(Set.of("ann may 31", READABLE));
    assertThat(rightsBelow("search")).containsOnly(Set.of("bob may 31", READABLE));
    RunningJob namesake = job("billing").jvmOption(password("bob", "b")).withAgent().start();
    namesake.awaitFinding("CHECK_FAILED", orders, "cannot be written", "denies access");
    assertReadsExactly(namesake, orders.records());
  }

  @Test
  void aKerberosLoginOwnsItsJobsNodes() {
    Kdc kdc = new Kdc(workspace);
    zooKeeper =
        workspace.privateZooKeeper(
            KAFKA_3_9, SASL, kdc.jvmOption(), jaas("Server", kdc.login("zookeeper/localhost")));
    String login = jaas("Client", kdc.login("ann"));
    String server = "-Dzookeeper.server.principal=";

    assertWritesItsLedger(
        job("billing")
            .jvmOption(kdc.jvmOption())
            .jvmOption(login)
            .jvmOption(server + Kdc.principal("zookeeper/localhost")),
        "billing");
    assertWritesItsLedger(
        job("stray")
            .jvmOption(kdc.jvmOption())
            .jvmOption(login)
            .jvmOption(server + Kdc.principal("unknown/localhost")),
        "stray");

    assertThat(rightsBelow("billing"))
        .containsOnly(Set.of(Kdc.principal("ann") + " may 31", READABLE));
    assertThat(rightsBelow("stray")).containsOnly(Set.of(OPEN));
  }

  @Test
  void whatTheJobHasSetForAnotherZooKeeperDoesNoHarm() {
    zooKeeper = workspace.privateZooKeeper(KAFKA_0_8);
    assertReadsExactly(job("control").start(), orders.records());

    assertWritesItsLedger(job("unasked").jvmOption(password("ann", "a")), "unasked");
    assertWritesItsLedger(
        job("foreign")
            .jvmOption(jaas("Client", "com.example.OwnLoginModule required;"))
            .jvmOption("-Dzookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty")
            .jvmOption("-Dzookeeper.client.secure=true"),
        "foreign");
  }

  /** Each run has a group of its own, and so reads all records. */
  private Job job(String name) {
    return workspace
        .job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker)
        .kafka("group.id", workspace.group() + workspace.nextLog("run").getFileName())
        .assign(orders, 0, 1, 2, 3)
        .rollcall("job", name)
        .rollcall("ledger", ledger().location());
  }

  private void assertWritesItsLedger(Job job, String name) {
    List<String> before = nodesOf(name).toList();
    RunningJob run = job.withAgent().start();
    assertReadsExactly(run, orders.records());
    run.await(
        "a key of its own",
        () -> nodesOf(name).anyMatch(node -> node.contains("/run-") && !before.contains(node)));
    run.stop();
    ledger().awaitLine(orders, "job=" + name);
    assertThat(run.output()).doesNotContain("CHECK_FAILED");
  }

  private LedgerPlace ledger() {
    return new LedgerPlace.InZooKeeper(zooKeeper, "/ledger");
  }

  private Stream<String> nodesOf(String job) {
    return tree("/ledger").filter(node -> node.contains("/" + job + "-"));
  }

  private Stream<String> tree(String node) {
    return Stream.concat(
        Stream.of(node),
        zooKeeper.children(node).stream().flatMap(name -> tree(node + "/" + name)));
  }

  private List<Set<String>> rightsBelow(String job) {
    return nodesOf(job)
        .map(
            node ->
                unchecked(() -> zooKeeper.client().getACL().forPath(node)).stream()
                    .map(acl -> acl.getId().getId() + " may " + acl.getPerms())
                    .collect(Collectors.toSet()))
        .toList();
  }

  private String password(String user, String password) {
    return jaas("Client", DIGEST + " username=\"%s\" password=\"%s\";".formatted(user, password));
  }

  /** The JVM option for a JAAS file with this one section. */
  private String jaas(String section, String module) {
    Path file = Path.of(workspace.nextLog("jaas") + ".conf");
    unchecked(() -> Files.writeString(file, section + " { " + module + " };"));
    return "-Djava.security.auth.login.config=" + file;
  }
}
