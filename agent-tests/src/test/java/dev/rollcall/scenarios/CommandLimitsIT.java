package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The commands in the 256 MB that the harness gives them, and with nowhere to write. */
@FullTier
class CommandLimitsIT extends Scenario {
  private static final int PARTITIONS = 5_000;

  @Test
  void anExportIsReadUpToTheStatedLimitAndRefusedBeyondIt() throws IOException {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    Topic orders = broker.createTopic("o", 4).produce(5);
    String refusal = Rollcall.check(workspace, 2, broker, "--offsets", export(orders, 9_800_000));

    long limit = numberIn(refusal, "up to ([\\d,]+)\\. Run java with -Xmx");
    assertThat(Rollcall.check(workspace, 2, broker, "--offsets", export(orders, limit)))
        .contains("together are too many", "-Xmx");
    assertThat(
            Rollcall.check(workspace, 0, broker, "--offsets", export(orders, limit), "--group", 7))
        .contains("STREAM_OK");

    // 16,000 jobs of 4 partitions are the most that it takes, and each of these has a finding.
    Path most =
        Files.write(
            workspace.file("most.csv"),
            IntStream.range(0, 16_000).mapToObj(job -> job + "," + orders + ",0,5").toList());
    assertThat(
            Rollcall.check(
                workspace,
                1,
                broker,
                "--offsets",
                most,
                "--columns=job=1,topic=2,partition=3,offset=4",
                "--json"))
        .contains("\"job\":\"15999\"");
  }

  @Test
  void findingsAreReadUpToTheStatedLimitAndRefusedBeyondIt() throws IOException {
    String refusal = Rollcall.run(workspace, 2, "report", wideJobs(100));

    Path most = wideJobs(numberIn(refusal, "more than ([\\d,]+) partitions") / PARTITIONS);
    assertThat(Rollcall.run(workspace, 0, "report", most)).contains("OK  job-0");
    assertThat(Rollcall.run(workspace, 0, "audit", most, "--json")).contains("\"partition\":4999");
  }

  @Test
  void aFullDiskIsNoSuccess() throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" >/dev/full", "sh"));
    command.addAll(Jdk.JAVA_8.command("256m"));
    command.addAll(
        List.of("-jar", Project.agentJar().toString(), "audit", "--json", wideJobs(1).toString()));
    Child audit = workspace.start("audit", command);

    assertThat(audit.awaitExit()).isEqualTo(2);
    assertThat(audit.output()).contains("could not be written");
  }

  private Path export(Topic topic, long mostBytes) throws IOException {
    StringBuilder rows = new StringBuilder("job,topic,partition,offset\n");
    for (int job = 0; rows.length() < mostBytes - 200; job++) {
      for (int partition = 0; partition < topic.partitions(); partition++) {
        rows.append(job + "," + topic + "," + partition + ",5\n");
      }
    }
    return Files.writeString(workspace.file(mostBytes + ".csv"), rows);
  }

  private Path wideJobs(long count) throws IOException {
    String state =
        "\"state\":{\"cluster\":\"k:9092\",\"topics\":[{\"topic\":\"t\",\"count\":%d,\"partitions\":[%s],\"account\":{\"processed\":[%s],\"processedEarlier\":[%s],\"started\":[%s],\"holding\":[%s]}}]}"
            .formatted(
                PARTITIONS,
                rows(
                    "{\"partition\":%d,\"reading\":\"OWN\",\"position\":900,\"start\":200,\"end\":950}"),
                rows("[%d,500,900]"),
                rows("[%d,200,500]"),
                rows("[%d,500]"),
                rows("[%d,900,910]"));
    String ok =
        "\"code\":\"STREAM_OK\",\"level\":\"INFO\",\"partitions\":{\"t\":["
            + rows("[%d,900,200,950]")
            + "]}";
    String line =
        "{\"version\":1,\"time\":\"%s\",\"job\":\"job-%d\",\"run\":\"r\",\"stream\":\"s\",\"event\":\"%s\",%s}";
    List<String> lines = new ArrayList<>();
    for (int job = 0; job < count; job++) {
      lines.add(line.formatted(Instant.now(), job, "found", ok));
      lines.add(line.formatted(Instant.now(), job, "state", state));
    }
    return Files.write(workspace.file(count + ".jsonl"), lines);
  }

  private static String rows(String form) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(form::formatted)
        .collect(Collectors.joining(","));
  }

  private static long numberIn(String text, String regex) {
    return Long.parseLong(MonitoringIT.first(regex, text).replace(",", ""));
  }
}
