package dev.rollcall.scenarios;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.util.List;

/** The sample job for any stack, knowing only partitions 0 and 1 of its topics. */
final class StaleJob {
  private StaleJob() {}

  static Job on(Workspace workspace, Stack stack, Broker broker, Topic... topics) {
    if (stack.isSpark()) {
      List.of(topics).forEach(topic -> workspace.store(stack, broker).seed(topic, 0, 1));
      return workspace.directStream(stack, broker).topics(topics);
    }
    Job job = workspace.job(stack, Program.PLAIN_CONSUMER, broker).rollcall("topics", "*");
    for (Topic topic : topics) {
      job = job.assign(topic, 0, 1);
    }
    return job;
  }

  /** The 0-10 sample with a table of its own, so that several can run at once. */
  static Job named(String name, Workspace workspace, Stack stack, Broker broker, Topic topic) {
    SqlStore store = new SqlStore(workspace.file(name));
    return workspace.directStream(stack, broker).topics(topic).offsets(store.seed(topic, 0, 1));
  }
}
