package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Streams and consumers that end leave no thread, connection or object behind. */
@EnabledOnOs(OS.LINUX)
class LeftoversIT extends LifeScenario {
  private static final Pattern CLIENT_THREAD =
      Pattern.compile("(?i)rollcall|kafka|curator|SendThread|EventThread");

  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void consumers() {
    RunningJob job = runReaders(CLIENT_2_8, "ShortLivedConsumersJob", 10);

    awaitNothingLeft(job);
  }

  @FullTier
  @Test
  void streams() {
    RunningJob job = runReaders(SPARK_2_4, "ShortLivedStreamsJob", 3);

    awaitNothingLeft(job);
  }

  /** The topic is empty, since Spark's tasks would keep consumers of their own. */
  private RunningJob runReaders(Stack stack, String program, int readers) {
    Topic orders = broker.createTopic("orders", 4);
    return watched(workspace.job(stack, Program.testJob(program), broker))
        .assign(orders, 0, 1)
        .arg("readers", readers)
        .rollcall("topics", orders)
        .rollcall("ledger", "zk://" + broker.zooKeeper().address() + "/ledger")
        .start();
  }

  private void awaitNothingLeft(RunningJob job) {
    job.awaitLine("Left: ");
    job.awaitFinding("PARTITIONS_ADDED");
    job.await("the threads to end", () -> !CLIENT_THREAD.matcher(left(job)).find());
    job.await("the readers to be collected", () -> left(job).startsWith("Left: 0 readers"));
    job.await("the connections to close", () -> connectionsToCluster(job.pid()) == 0);
  }

  private static String left(RunningJob job) {
    return job.lines().stream()
        .filter(line -> line.startsWith("Left: "))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  private long connectionsToCluster(long pid) throws IOException {
    Set<String> servers =
        Stream.of(broker.bootstrapServers(), broker.zooKeeper().address())
            .map(address -> "0100007F:%04X".formatted(Integer.valueOf(address.split(":", -1)[1])))
            .collect(Collectors.toSet());
    Path process = Path.of("/proc/" + pid);
    Set<String> open;
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      open = descriptors.map(LeftoversIT::target).collect(Collectors.toSet());
    }
    return Files.readAllLines(process.resolve("net/tcp")).stream()
        .map(row -> row.trim().split("\\s+", -1))
        .filter(row -> servers.contains(row[2]) && open.contains("socket:[" + row[9] + "]"))
        .count();
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
