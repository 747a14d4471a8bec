package dev.rollcall.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.BareJars;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Library;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/** Runs a consumer on any release of kafka-clients, against one broker that all of them talk to. */
abstract class ClientScenario extends Scenario {
  final Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);

  Job consumer(Program program) {
    return workspace.job(Stack.CLIENT_2_8, program, broker);
  }

  /** Puts the release in place of the stack's own client, and likewise for any other jar given. */
  RunningJob start(Job job, String release, Path... others) {
    List<Path> jars = new ArrayList<>(BareJars.of(Library.KAFKA, release));
    jars.addAll(List.of(others));
    List<String> command =
        new ArrayList<>(job.jdk(release.compareTo("4") < 0 ? Jdk.JAVA_8 : Jdk.CURRENT).command());
    int classPath = command.indexOf("-cp") + 1;
    for (Path jar : jars) {
      String artifact = jar.getFileName().toString().replaceAll("-\\d.*", "");
      String inStack = "[^" + File.pathSeparator + "]*" + artifact + "-[\\d.]+jar";
      assertThat(command.get(classPath)).containsPattern(inStack);
      command.set(
          classPath,
          command.get(classPath).replaceFirst(inStack, Matcher.quoteReplacement(jar.toString())));
    }
    return workspace.own(new RunningJob(command, Map.of(), workspace.nextLog("job")));
  }

  /** Returns the run with the agent, which has stopped. */
  RunningJob assertRepairsAGrownTopic(String release, Path... others) {
    Topic orders = grownTopic(broker, "orders");
    Job job = consumer(Program.PLAIN_CONSUMER).assign(orders, 0, 1);

    if (Tier.isFull()) {
      RunningJob alone =
          start(job.kafka("group.id", workspace.group() + "-alone"), release, others);
      alone.awaitRecords(50).awaitIdle().stop();
      assertThat(alone.records()).containsExactlyInAnyOrderElementsOf(orders.records(0, 1));
    }

    RunningJob guarded = start(job.withAgent().rollcall("topics", orders), release, others);
    guarded.awaitRecords(50).await("the agent's verdict", () -> !guarded.codes().isEmpty());
    assertThat(guarded.codes()).doesNotContain("CHECK_FAILED");
    guarded.awaitRecords(100).awaitFinding("CAUGHT_UP", orders);
    guarded.awaitIdle().stop();
    assertThat(guarded.records()).containsExactlyInAnyOrderElementsOf(orders.records());
    assertThat(guarded.codes()).containsOnlyOnce("PARTITIONS_ADDED").doesNotContain("CHECK_FAILED");
    return guarded;
  }
}
