package dev.rollcall.core.partitions;

import static dev.rollcall.core.reader.GapSupport.OFF;
import static dev.rollcall.core.reader.GapSupport.ON;
import static dev.rollcall.model.Cleanup.COMPACTED;
import static dev.rollcall.model.Cleanup.NOT_COMPACTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.partitions.GapRules.Risk;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.LogSample.Gaps;
import dev.rollcall.model.findings.Finding;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GapRulesTest {
  @ParameterizedTest
  @CsvSource({
    "OFF, NOT_COMPACTED, FOUND, false, CAN_FAIL",
    "ABSENT, UNKNOWN, FOUND, false, CAN_FAIL",
    "OFF, COMPACTED, NONE, false, CAN_FAIL",
    "OFF, NOT_COMPACTED, NONE, true, CAN_FAIL",
    "ON, NOT_COMPACTED, FOUND, true, CAN_FAIL",
    "ON, COMPACTED, FOUND, false, NONE_SEEN",
    "ON, UNKNOWN, NONE_SEEN, false, NONE_SEEN",
    "OFF, UNKNOWN, NONE, false, NONE_SEEN",
    "OFF, NOT_COMPACTED, NONE_SEEN, false, NONE_SEEN",
    "OFF, UNKNOWN, NONE_SEEN, false, UNKNOWN",
    "OFF, NOT_COMPACTED, UNKNOWN, false, UNKNOWN"
  })
  void risk(GapSupport support, Cleanup cleanup, Gaps gaps, boolean transactional, Risk expected) {
    assertThat(GapRules.risk(support, cleanup, sample(gaps, transactional))).isEqualTo(expected);
  }

  @Test
  void namesThePartitionsAndWhatTheSettingCannotDo() {
    Map<Integer, LogSample> samples =
        Map.of(0, sample(Gaps.NONE, false), 2, sample(Gaps.FOUND, true));
    Finding finding = GapRules.finding("orders", OFF, NOT_COMPACTED, samples).orElseThrow();

    assertThat(finding.line())
        .startsWith("OFFSET_GAPS orders is written in transactions")
        .contains("of partition 2.", GapSupport.SETTING + "=true", "ends in a transaction marker");
    assertThat(finding.numbers()).isEqualTo(Map.of("withGaps", 1L));
  }

  @Test
  void aCompactedTopicNeedsNoSample() {
    assertThat(GapRules.finding("orders", OFF, COMPACTED, Map.of())).isPresent();
    assertThat(GapRules.finding("orders", ON, COMPACTED, Map.of())).isEmpty();
  }

  @Property(seed = "1")
  void speaksExactlyWhereTheStreamCanFailAndOffersOnlyASettingThatExists(
      @ForAll GapSupport support,
      @ForAll Cleanup cleanup,
      @ForAll Gaps gaps,
      @ForAll boolean transactional) {
    LogSample sample = sample(gaps, transactional);
    Optional<Finding> finding = GapRules.finding("orders", support, cleanup, Map.of(0, sample));

    assertThat(finding.isPresent())
        .isEqualTo(GapRules.risk(support, cleanup, sample) == Risk.CAN_FAIL);
    finding.ifPresent(
        found -> assertThat(found.line().contains(GapSupport.SETTING)).isEqualTo(support == OFF));
  }

  private static LogSample sample(Gaps gaps, boolean transactional) {
    OptionalLong unknown = OptionalLong.empty();
    return new LogSample(gaps, transactional, unknown, unknown, unknown);
  }
}
