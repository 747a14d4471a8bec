package dev.rollcall.core.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gauges of a reader of two topics. An empty value is not known, and so is a gauge of -1. */
class LagGaugesTest {
  private static final long NOW = 1_000_000;

  @ParameterizedTest
  @CsvSource({"5, 7, 12", "0, 7, 7", "0, 0, 0", ", 7, 7", "0, , -1"})
  void recordsAddUpAndNoLagHidesNoUnknownOne(Long one, Long other, long gauge) {
    assertThat(gauges(one, other, (lag, records) -> lag.records = records))
        .containsEntry(Gauge.LAG_RECORDS, gauge);
  }

  @ParameterizedTest
  @CsvSource({"5, 7, 5", "0, 7, 0", ", 7, 7", ", , -1"})
  void theNearestKnownExpiryIsShown(Long one, Long other, long gauge) {
    assertThat(gauges(one, other, (lag, seconds) -> lag.expiresAt = NOW + seconds * 1_000))
        .containsEntry(Gauge.EXPIRY_SECONDS, gauge);
  }

  @ParameterizedTest
  @CsvSource({"5, 7, 7", "0, 7, 7", ", 7, -1"})
  void catchingUpTakesAsLongAsTheSlowestTopic(Long one, Long other, long gauge) {
    assertThat(gauges(one, other, (lag, seconds) -> lag.catchUpMillis = seconds * 1_000))
        .containsEntry(Gauge.CATCH_UP_SECONDS, gauge);
  }

  private static Map<Gauge, Long> gauges(Long one, Long other, BiConsumer<LagSnapshot, Long> set) {
    Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
    for (Long value : new Long[] {one, other}) {
      LagSnapshot lag = new LagSnapshot();
      if (value != null) {
        set.accept(lag, value);
      }
      LagGauges.add(gauges, lag, NOW);
    }
    return gauges;
  }
}
