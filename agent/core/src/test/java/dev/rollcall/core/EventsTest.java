package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventsTest extends CoreFixture {
  /** {@code Joined} makes the reader, so the core takes it in itself. */
  @Test
  void eachEventHasAHandler() {
    assertThat(ReaderEvent.class.getDeclaredClasses())
        .filteredOn(ReaderEvent.class::isAssignableFrom)
        .filteredOn(type -> !ReaderEvents.handles(type))
        .containsExactly(ReaderEvent.Joined.class);
  }

  @Test
  void aHistoryRunsAgainToTheSameResults() {
    Job job = stream(0, 1).applyPlan().process(10, 20, 0, 1).catchUp(2, 3);
    growTo(5);
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("ADD 4@0");
    job.close().checked();
    Core again = new Core(new Settings(Map.of("ledger", "/ledger")), () -> chance);

    for (Step step : steps) {
      assertThat(outcome(again.step(step.time(), step.events())))
          .as("after %s", step.events())
          .isEqualTo(outcome(step.output()));
    }
  }

  private static List<Object> outcome(Output output) {
    return List.of(
        output.requests.stream().map(Object::getClass).toList(),
        output.statuses.values().stream()
            .map(
                status ->
                    List.of(
                        status.moves.keySet(),
                        status.waiting,
                        status.gauges,
                        status.findings.toString()))
            .toList());
  }
}
