package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Steps;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stream whose output takes three batches at a time, and is stopped in mid-window. */
@FullTier
class WindowsIT extends AccountScenario {
  private Topic orders;
  private List<String> inMidWindow;

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({"GUARDED, transform", "GUARDED, output", "ALONE, output"})
  void whatNoOutputHasReadIsNoRepeat(Run run, String note) {
    List<RunningJob> runs = runTwice(run, note);

    assertThat(runs.stream().flatMap(each -> each.records().stream()))
        .containsExactlyInAnyOrderElementsOf(
            run == Run.GUARDED ? orders.records() : orders.records(0, 1));
    if (run == Run.GUARDED) {
      assertThat(named(orders, "RECORDS_REPEATED")).isEmpty();
      assertNoError();
      assertAudit(0, orders, Map.of());
    }
  }

  @Test
  void whatAnOutputBesideTheWindowReadsTwiceIsARepeat() {
    List<RunningJob> runs = runTwice(Run.GUARDED, "reading");

    List<String> read =
        runs.stream()
            .flatMap(each -> each.lines().stream())
            .filter(line -> line.startsWith("Also read "))
            .map(line -> line.substring("Also read ".length()))
            .toList();
    List<String> twice = without(read, orders.records());
    assertThat(read).containsAll(orders.records());
    assertThat(twice).containsAll(inMidWindow);
    assertThat(named(orders, "RECORDS_REPEATED"))
        .containsExactlyInAnyOrderElementsOf(without(twice, orders.records(0, 1)));
    assertAudit(0, orders, Map.of("repeated", twice));
  }

  private List<RunningJob> runTwice(Run run, String note) {
    orders = broker.createTopic("orders", 2).growTo(3).produce(5);
    store().seed(orders, 0, 1);
    Job job = as(run, steppedJob().arg("window", 3).arg("note", note));

    Steps batches = newSteps();
    RunningJob first = throughAWindow(job, batches);
    inMidWindow =
        Stream.of(0, 1, 2).flatMap(number -> range(orders, number, 5, 10).stream()).toList();
    orders.produce(5);
    batches.allow(5);
    if (!note.equals("transform")) {
      first.awaitLine("Noted batch 5.");
    }
    stopAfter(run, first, "CAUGHT_UP");

    RunningJob second = throughAWindow(job, newSteps());
    stopAfter(run, second, "PARTITIONS_ADDED");
    return List.of(first, second);
  }

  private static RunningJob throughAWindow(Job job, Steps batches) {
    batches.allow(3);
    RunningJob running = job.arg("batches", batches).start();
    running.awaitLine("Batch of");
    return running;
  }
}
