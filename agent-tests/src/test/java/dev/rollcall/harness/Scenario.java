package dev.rollcall.harness;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;

/** Gives each test a workspace, in {@code target/scenarios/<class>/<method>}. */
public abstract class Scenario {
  protected Workspace workspace;

  /** Maven only counts skipped tests. This names them, and says how to run them. */
  @RegisterExtension
  final TestWatcher skipped =
      new TestWatcher() {
        @Override
        public void testAborted(ExtensionContext test, Throwable cause) {
          System.err.printf(
              "Skipped %s %s: %s%n",
              test.getRequiredTestClass().getSimpleName(),
              test.getDisplayName(),
              cause.getMessage());
        }
      };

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

  /** The first incident's topic: grown from 2 partitions to 4, with 25 records in each. */
  protected static Topic grownTopic(Broker broker, String prefix) {
    return broker.createTopic(prefix, 2).growTo(4).produce(25);
  }
}
