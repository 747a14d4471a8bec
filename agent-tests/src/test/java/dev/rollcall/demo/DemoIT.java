package dev.rollcall.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Scenario;
import org.junit.jupiter.api.Test;

/** The demo is the first thing that a new user runs. */
@FullTier
class DemoIT extends Scenario {
  @Test
  void eachIncidentLosesRecordsWithoutTheAgentAndNoneWithIt() {
    assertThat(Demo.playAll(workspace))
        .hasSize(3)
        .allSatisfy(
            count ->
                assertThat(count.with()).isEqualTo(count.written()).isGreaterThan(count.without()));
  }
}
