package dev.rollcall.harness;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** Gives each test a workspace, in {@code target/scenarios/<class>/<method>}. */
public abstract class Scenario {
  protected Workspace workspace;

  @BeforeEach
  void openWorkspace(TestInfo test) {
    String method = test.getTestMethod().orElseThrow().getName();
    String name =
        test.getDisplayName().startsWith(method) ? method : method + " " + test.getDisplayName();
    workspace = new Workspace(getClass().getSimpleName() + "/" + name.replaceAll("\\W+", "-"));
  }

  @AfterEach
  void closeWorkspace() {
    workspace.close();
  }

  /** The job, and its control if this tier runs one. */
  protected static List<RunningJob> withControl(RunningJob guarded, Optional<RunningJob> alone) {
    return Stream.concat(Stream.of(guarded), alone.stream()).toList();
  }

  /** The first incident's topic: grown from 2 partitions to 4, with 25 records in each. */
  protected static Topic grownTopic(Broker broker, String prefix) {
    return broker.createTopic(prefix, 2).growTo(4).produce(25);
  }
}
