package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static dev.rollcall.scenarios.PlannedFleet.AFTER;
import static dev.rollcall.scenarios.PlannedFleet.BEFORE;
import static dev.rollcall.scenarios.PlannedFleet.outcomesIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.scenarios.PlannedFleet.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fleet is planned, and then its topic is really grown and its limit raised. */
class PlanIT extends Scenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  private final Topic orders = broker.createTopic("orders", BEFORE);

  @Cases(always = "repair", full = "report")
  void consumers(String mode) {
    assertPredictionsHold(
        mode,
        consumers(),
        """
        job          growth:report  growth:repair  limit:report  limit:repair
        assigns      misses         repaired       safe          safe
        old-client   misses         misses         stops         stops
        old-raising  misses         misses         stops         repaired
        lists-once   misses         misses         safe          safe
        latest       misses         repaired       safe          safe
        earliest     safe           safe           safe          safe
        first-half   misses         misses         safe          safe
        """);
  }

  @FullTier
  @ParameterizedTest
  @ValueSource(strings = {"report", "repair"})
  void frameworks(String mode) {
    workspace.store(SPARK_1_6, broker).seed(orders, 0, 1, 2, 3);
    Job receiver = workspace.job(SPARK_1_6, Program.RECEIVER, broker).topics(orders);
    Job newConnector = workspace.job(SPARK_2_4, Program.testJob("NewConnectorJob"), broker);
    assertPredictionsHold(
        mode,
        List.of(
            whole("spark-0-8", raising(workspace.directStream(SPARK_1_6, broker).topics(orders))),
            subscriber("receiver", raising(receiver), "largest"),
            whole("spark-assign", newConnector.assign(orders, 0, 1, 2, 3)),
            subscriber("spark-latest", newConnector.topics(orders), "latest")),
        """
        job           growth:report  growth:repair  limit:report  limit:repair
        spark-0-8     misses         repaired       stops         repaired
        receiver      misses         misses         stops         stops
        spark-assign  misses         repaired       safe          safe
        spark-latest  misses         repaired       safe          safe
        """);
  }

  private List<Member> consumers() {
    Job group = workspace.job(CLIENT_2_8, Program.testJob("SubscriberJob"), broker).topics(orders);
    Job listing = workspace.job(CLIENT_2_8, Program.testJob("habits.ListsOnceJob"), broker);
    return List.of(
        whole("assigns", assigning(CLIENT_2_8, 0, 1, 2, 3).rollcall("topics", orders)),
        whole("old-client", assigning(CLIENT_0_10, 0, 1, 2, 3)),
        whole("old-raising", raising(assigning(CLIENT_0_10, 0, 1, 2, 3))),
        whole("lists-once", listing.topics(orders)),
        subscriber("latest", group, "latest"),
        subscriber("earliest", group, "earliest"),
        half("first-half", 0, 1));
  }

  private void assertPredictionsHold(String mode, List<Member> members, String table) {
    List<Member> inMode = new ArrayList<>();
    members.forEach(member -> inMode.add(member.with("mode", mode)));
    PlannedFleet fleet = new PlannedFleet(workspace, orders, inMode);

    Map<String, String> ofGrowth = outcomesIn(fleet.plan("--grow", orders + "=" + AFTER));
    Map<String, String> ofLimit = outcomesIn(fleet.plan("--limit", "3m"));

    assertThat(ofGrowth).isEqualTo(column(table, "growth:" + mode)).isEqualTo(fleet.grow());
    assertThat(ofLimit).isEqualTo(column(table, "limit:" + mode)).isEqualTo(fleet.raiseTheLimit());
  }

  private static Map<String, String> column(String table, String name) {
    List<List<String>> rows = table.lines().map(line -> List.of(line.split(" +"))).toList();
    Map<String, String> column = new TreeMap<>();
    rows.stream()
        .skip(1)
        .forEach(row -> column.put(row.get(0), row.get(rows.get(0).indexOf(name))));
    return column;
  }

  private Job assigning(Stack client, int... partitions) {
    return workspace.job(client, Program.PLAIN_CONSUMER, broker).assign(orders, partitions);
  }

  private static Job raising(Job job) {
    return job.rollcall("fetch", "raise");
  }

  private Member whole(String name, Job job) {
    return new Member(name, inOwnGroup(name, job), number -> true, false);
  }

  /** Unless it is told otherwise, every new partition is left to it. */
  private Member half(String name, int first, int second) {
    return new Member(
        name,
        inOwnGroup(name, assigning(CLIENT_2_8, first, second)),
        number -> number == first || number == second || number >= BEFORE,
        false);
  }

  private Member subscriber(String name, Job job, String reset) {
    Job member = job.kafka("auto.offset.reset", reset).kafka("metadata.max.age.ms", 500);
    return new Member(name, inOwnGroup(name, member), number -> true, true);
  }

  private Job inOwnGroup(String name, Job job) {
    return job.kafka("group.id", workspace.group() + "-" + name);
  }
}
