package dev.rollcall.readers.spark.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BatchRunTest {
  private final List<Integer> recorded = new ArrayList<>();
  private final List<Integer> afterBreak = new ArrayList<>();
  private final BatchRun<Integer> run =
      new BatchRun<>((batch, unbroken) -> (unbroken ? recorded : afterBreak).add(batch));

  @Test
  void aBatchWaitsForItsOwnOutputsAndForEarlierBatches() {
    var first = run.submit(1, 2);
    var second = run.submit(2, 1);

    second.outputEnded(true);
    first.outputEnded(true);
    assertThat(recorded).isEmpty();

    first.outputEnded(true);
    assertThat(recorded).containsExactly(1, 2);
    assertThat(second.content()).isEqualTo(2);
  }

  @Test
  void anOutputThatNeverEndsBreaksTheRunRatherThanFillTheHeap() {
    run.submit(0, 1);
    for (int batch = 1; batch < BatchRun.MAX_OPEN; batch++) {
      run.submit(batch, 1).outputEnded(true);
    }
    assertThat(afterBreak).isEmpty();

    run.submit(BatchRun.MAX_OPEN, 1).outputEnded(true);

    assertThat(recorded).isEmpty();
    assertThat(afterBreak).hasSize(BatchRun.MAX_OPEN);
  }

  @Property(seed = "7", tries = 300)
  void recordsExactlyTheBatchesBeforeTheFirstFailureInAnyOrder(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 9) Integer> luck,
      @ForAll Random random) {
    recorded.clear();
    BatchRun<Integer> fresh =
        new BatchRun<>((batch, unbroken) -> (unbroken ? recorded : afterBreak).add(batch));
    List<Runnable> endings = new ArrayList<>();
    for (int number = 0; number < luck.size(); number++) {
      var batch = fresh.submit(number, 2);
      boolean succeeds = luck.get(number) != 0;
      endings.add(() -> batch.outputEnded(true));
      endings.add(() -> batch.outputEnded(succeeds));
    }

    Collections.shuffle(endings, random);
    endings.forEach(Runnable::run);

    int unbroken = luck.contains(0) ? luck.indexOf(0) : luck.size();
    assertThat(recorded).isEqualTo(IntStream.range(0, unbroken).boxed().toList());
  }
}
