package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static dev.rollcall.harness.Stack.CLIENT_4_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LookupProxy;
import dev.rollcall.harness.LookupProxy.Lookup;
import dev.rollcall.harness.NamedRanges;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A group reads on while the agent's look-up of its commits is under way. */
@FullTier
class SlowLookupsIT extends LifeScenario {
  private LookupProxy proxy;
  private Broker broker;
  private Topic orders;
  private Path findings;

  /** The members of one group. */
  private record Group(List<RunningJob> members) {
    List<String> records() {
      return members.stream().flatMap(member -> member.records().stream()).toList();
    }

    List<String> repeats() {
      Set<String> seen = new HashSet<>();
      return records().stream().filter(record -> !seen.add(record)).toList();
    }

    List<String> codes() {
      return members.stream().flatMap(member -> member.codes().stream()).toList();
    }

    void awaitLine(String text) {
      Await.until(
          "a member's line with " + text,
          () -> members.stream().anyMatch(member -> member.output().contains(text)));
    }

    void awaitRecords(List<String> wanted) {
      Await.until(wanted.size() + " given records", () -> records().containsAll(wanted));
    }

    void awaitIdle() {
      members.forEach(RunningJob::awaitIdle);
    }
  }

  private record Groups(Group guarded, Group alone) {}

  @BeforeEach
  void startBroker() {
    proxy = workspace.own(new LookupProxy());
    broker =
        workspace.privateBroker(
            KAFKA_4_4,
            Map.of(
                "group.consumer.min.heartbeat.interval.ms", "300",
                "group.consumer.heartbeat.interval.ms", "300"),
            proxy);
    orders = broker.createTopic("orders", 2);
    findings = workspace.file("findings.jsonl");
  }

  @Test
  void commitsThatAreNewerThanTheLogsEndAreNoFinding() {
    Job member = member().kafka("heartbeat.interval.ms", 300);
    Job guarded = member.withAgent("timeout=1s");
    Job unguarded = member.kafka("group.id", "alone");
    Traffic traffic = traffic(orders);
    RunningJob first = guarded.start();
    RunningJob firstAlone = unguarded.start();
    first.awaitFinding("STREAM_OK", orders);
    firstAlone.awaitRecords(1);

    LookupProxy.Hold commits = proxy.holdRequests(Lookup::readsCommits);
    RunningJob joiner = guarded.start();
    RunningJob joinerAlone = unguarded.start();
    joiner.awaitRecords(1);
    commits.awaitCaught();
    awaitCommitsBeyondThePresentEnds();
    commits.release();
    joiner.awaitFinding("STREAM_OK", orders);
    joinerAlone.awaitRecords(1);
    traffic.close();

    Group group = new Group(List.of(first, joiner));
    for (Group each : List.of(new Group(List.of(firstAlone, joinerAlone)), group)) {
      each.awaitRecords(orders.records());
      assertThat(each.repeats()).isEmpty();
    }
    assertThat(group.codes()).isSubsetOf("STREAM_OK", "CHECK_FAILED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "consumer"})
  void lateAnswerRepeatsNothingWhereNothingWasMissed(String membership) {
    Groups groups = enterNewPartitionsBeforeTheAnswer(membership, 0);

    groups.guarded.members.forEach(member -> member.awaitFinding("STREAM_OK", "4 partitions"));
    groups.guarded.awaitIdle();

    assertThat(groups.alone.repeats()).isEmpty();
    assertThat(groups.guarded.repeats()).as("repeats, with %s", groups.guarded.codes()).isEmpty();
    assertThat(groups.guarded.codes()).doesNotContain("RECORDS_SKIPPED", "RECORDS_REPEATED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "consumer"})
  void lateAnswerReadsWhatWasMissedAndNamesWhatThatRepeats(String membership) {
    Groups groups = enterNewPartitionsBeforeTheAnswer(membership, 25);
    List<String> early = all(orders.records(2).subList(0, 25), orders.records(3).subList(0, 25));

    groups.guarded.awaitRecords(early);
    groups.guarded.awaitIdle();

    assertThat(groups.alone.records()).doesNotContainAnyElementsOf(early).doesNotHaveDuplicates();
    // The finding may follow the records.
    Await.within(Await.PATIENCE, () -> unnamedRepeats(groups.guarded).isEmpty());
    assertThat(unnamedRepeats(groups.guarded))
        .as("repeats that no finding names, with %s", groups.guarded.codes())
        .isEmpty();
  }

  /**
   * The topic grows to 4. The agent is told that the new partitions have no commits, but hears it
   * only after the members have entered them at their end, read on and committed.
   */
  private Groups enterNewPartitionsBeforeTheAnswer(String membership, int earlyRecords) {
    Job member = member().kafka("auto.offset.reset", "latest").kafka("metadata.max.age.ms", 500);
    // With no regular check, the look-up that is held is the one that the rebalance sets off.
    Job guarded =
        member.withAgent("timeout=300ms;discovery.interval=1h").rollcall("findings", findings);
    Groups groups =
        new Groups(
            start(guarded, membership), start(member.kafka("group.id", "alone"), membership));
    List<RunningJob> members =
        Stream.of(groups.guarded, groups.alone).flatMap(group -> group.members.stream()).toList();
    members.forEach(each -> each.awaitLine("Has a position"));
    Traffic before = traffic(orders);
    members.forEach(each -> each.awaitRecords(1));
    before.close();
    groups.guarded.members.forEach(each -> each.awaitFinding("STREAM_OK", orders));
    groups.guarded.awaitIdle();

    members.forEach(RunningJob::freeze);
    LookupProxy.Hold commits = proxy.holdAnswers(Lookup::readsCommits);
    orders.growTo(4).produce(earlyRecords, 2, 3);
    members.forEach(RunningJob::thaw);
    commits.awaitCaught();
    for (Group group : List.of(groups.guarded, groups.alone)) {
      group.awaitLine("Has a position in " + orders + "-2");
      group.awaitLine("Has a position in " + orders + "-3");
    }
    orders.produce(40, 2, 3);
    List<String> later =
        all(orders.recordsFrom(2, earlyRecords), orders.recordsFrom(3, earlyRecords));
    groups.guarded.awaitRecords(later);
    awaitCommits(Map.of(2, orders.endOffset(2), 3, orders.endOffset(3)));
    commits.release();
    groups.alone.awaitRecords(later);
    return groups;
  }

  private static Group start(Job member, String membership) {
    return new Group(
        IntStream.range(0, 2)
            .mapToObj(
                number ->
                    membership.equals("static")
                        ? member
                            .kafka("group.instance.id", "member-" + number)
                            .kafka("heartbeat.interval.ms", 300)
                        : member.kafka("group.protocol", membership))
            .map(Job::start)
            .toList());
  }

  private List<String> unnamedRepeats(Group group) {
    NamedRanges named = NamedRanges.repeated(findings);
    return group.repeats().stream().filter(record -> !named.contains(record)).toList();
  }

  private void awaitCommitsBeyondThePresentEnds() {
    awaitCommits(Map.of(0, orders.endOffset(0) + 1, 1, orders.endOffset(1) + 1));
  }

  private void awaitCommits(Map<Integer, Long> least) {
    Await.until(
        "commits of at least " + least,
        () -> {
          Map<Integer, Long> commits = broker.admin().committed(workspace.group(), orders.name());
          return least.keySet().stream()
              .allMatch(partition -> commits.getOrDefault(partition, 0L) >= least.get(partition));
        });
  }

  private Job member() {
    return workspace.job(CLIENT_4_4, Program.testJob("GroupMemberJob"), broker).topics(orders);
  }
}
