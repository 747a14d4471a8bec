package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.FileStore;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;

/**
 * What the replay scenarios share: a topic of two partitions, and jobs with their offsets in a
 * file.
 */
abstract class ReplayScenario extends AccountScenario {
  final Topic orders = broker.createTopic("orders", 2);

  FileStore file() {
    return new FileStore(workspace.file("offsets.txt"));
  }

  Job job(Stack stack) {
    return program(stack).assign(orders, 0, 1);
  }

  Job program(Stack stack) {
    String name =
        stack.hasOldConnector() ? "OldStreamJob" : stack.isSpark() ? "NewStreamJob" : "ConsumerJob";
    return workspace
        .job(stack, Program.testJob("replay." + name), broker)
        .offsets(file())
        .arg("commits", true);
  }

  /** Has the job read 30 records of each partition with the agent, and stops it. */
  void readThirty(Job job) {
    file().seed(orders, 0, 1);
    runRecorded(job, orders, orders.produce(30).records());
  }

  /** As {@code rollcall.replay} names these offsets of partition 0. */
  String named(long first, long last) {
    return orders + ":0@" + first + "-" + last;
  }

  String record(long offset) {
    return orders + "/0/" + offset;
  }

  /**
   * Writes a live record to each partition, and checks all that the job has read and stored by
   * then.
   */
  void assertGoesOnLive(RunningJob job, List<String> readSoFar) {
    assertReadsExactly(job, all(readSoFar, oneMore(orders)));
    Map<Integer, Long> ends = Map.of(0, orders.endOffset(0), 1, orders.endOffset(1));
    assertThat(file().offsets(orders)).isEqualTo(ends);
    List<Long> commits =
        job.lines().stream()
            .filter(line -> line.startsWith("Committed " + orders + "-0 "))
            .map(line -> Long.valueOf(line.split(" ", -1)[2]))
            .toList();
    assertThat(commits).isSorted();
    if (!commits.isEmpty()) {
      job.await(
          "the commits to be at the end",
          () -> broker.admin().committed(workspace.group(), orders.name()).equals(ends));
    }
  }
}
