package dev.rollcall.core.step;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssignmentChangeTest {
  @ParameterizedTest
  @CsvSource({
    "SKIP, 50, false",
    "SKIP, 51, true",
    "HAND_OVER, 49, false",
    "HAND_OVER, 51, true",
    "REWIND, 51, false",
    "ADD, 51, false"
  })
  void onlyAMoveForwardIsDroppedForAReaderThatIsPastIt(
      AssignmentChange.Kind kind, long position, boolean dropped) {
    AssignmentChange move =
        new AssignmentChange(kind, StartOffset.afterProcessed(50), Reason.NAMED);

    assertThat(move.isOvertakenAt(position)).isEqualTo(dropped);
  }
}
