package dev.rollcall.core.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PhaseTest {
  @Test
  void aMoveIsPlannedOnlyForAStartThatIsStillToBeJudged() {
    assertThat(Stream.of(Phase.values()).filter(phase -> phase.canBecome(Phase.PLANNED)))
        .containsExactly(Phase.UNDECIDED, Phase.PLANNED);
  }

  @Test
  void aSettledStartIsJudgedAgainOnlyAfterTheJobHasReopenedIt() {
    assertThat(Stream.of(Phase.values()).filter(Phase.READING::canBecome))
        .containsExactly(Phase.OPENING, Phase.CATCHING_UP, Phase.READING);
  }
}
