package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Cleanup;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LogPolicyTest {
  private static final Map<String, String> DEFAULTS =
      Map.of("log.cleanup.policy", "delete", "log.retention.ms", "9", "log.retention.bytes", "-1");

  @Test
  void defaultsCountOnlyWhereNoOverrideCanBeHidden() {
    LogPolicy whole = new LogPolicy(Map.of(), true, DEFAULTS);
    assertThat(whole.cleanup()).isEqualTo(Cleanup.NOT_COMPACTED);
    assertThat(whole.retention().millis()).hasValue(9);
    assertThat(whole.retention().bytes()).hasValue(Retention.UNLIMITED);

    LogPolicy partial = new LogPolicy(Map.of(), false, DEFAULTS);
    assertThat(partial.cleanup()).isEqualTo(Cleanup.UNKNOWN);
    assertThat(partial.retention().millis()).isEmpty();
    assertThat(new LogPolicy(Map.of(), true, Map.of()).cleanup()).isEqualTo(Cleanup.UNKNOWN);
    assertThat(new LogPolicy(Map.of(), false, Map.of("log.cleanup.policy", "Compact")).cleanup())
        .isEqualTo(Cleanup.COMPACTED);
  }

  @Test
  void retentionAppliesOnlyWithThePolicyDelete() {
    assertThat(withPolicy("compact").retention().millis()).hasValue(Retention.UNLIMITED);
    assertThat(withPolicy("compact, delete").retention().millis()).hasValue(9);
    assertThat(withPolicy("compact, delete").cleanup()).isEqualTo(Cleanup.COMPACTED);
  }

  @Test
  void aTopicThatIsNotKnownToBeCompactedMayBe() {
    assertThat(new TopicLimits(1, false).cleanup()).isEqualTo(Cleanup.UNKNOWN);
    assertThat(new TopicLimits(1, true).compacted()).isTrue();
  }

  @Property(seed = "1", tries = 200)
  void anOverrideWinsAndOneThatIsNoNumberIsUnknown(@ForAll long value, @ForAll String text) {
    Map<String, String> own =
        Map.of("retention.ms", " " + value + " ", "retention.bytes", text + "x");
    Retention retention = new LogPolicy(own, true, DEFAULTS).retention();
    assertThat(retention.millis()).hasValue(value < 0 ? Retention.UNLIMITED : value);
    assertThat(retention.bytes()).isEmpty();
  }

  private static LogPolicy withPolicy(String policy) {
    return new LogPolicy(Map.of("cleanup.policy", policy), true, DEFAULTS);
  }
}
