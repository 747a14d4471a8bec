package dev.rollcall.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ChildTest extends Scenario {
  @Test
  void aConditionThatHasHeldIsNotAskedAgain() {
    AtomicInteger asked = new AtomicInteger();

    shell("read never").await("the second time", () -> asked.incrementAndGet() == 2);

    assertThat(asked).hasValue(2);
  }

  @Test
  void aLinePrintedJustBeforeTheEndCounts() {
    Child child = shell("echo last words");
    child.awaitExit();

    assertThat(child.awaitLine("last")).isEqualTo("last words");
  }

  @Test
  void anEndFailsTheWaitWithItsStatusAndItsLog() {
    assertThatThrownBy(() -> shell("echo broken; exit 3").awaitLine("ready"))
        .hasMessageStartingWith("Exit status 3 before a line with \"ready\"")
        .hasMessageEndingWith("broken");
  }

  @Test
  void aConditionThatNeverHoldsFailsTheWait() {
    assertThatThrownBy(() -> shell("read never").await("nothing", Duration.ZERO, () -> false))
        .hasMessageStartingWith("Waited 0 s for nothing");
  }

  private Child shell(String script) {
    return workspace.start("sh", List.of("sh", "-c", script));
  }
}
