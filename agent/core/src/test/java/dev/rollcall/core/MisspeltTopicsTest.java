package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.findings.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A slip in a setting that should protect a job must not leave the job to be widened. */
class MisspeltTopicsTest extends CoreFixture {
  @ParameterizedTest
  @CsvSource({"exclude, Orders", "exclude, ORDERS_1", "share, order:0-1"})
  void aNameThatIsNearTheJobsTopicAndIsNoTopicRepairsNothing(String setting, String value) {
    set(setting, value);

    Job job = stream(0, 1);

    assertThat(job.history()).noneMatch(ReaderStatus::hasPlan);
    assertThat(job.says(Code.CHECK_FAILED)).contains("rollcall." + setting, "reads orders");
    assertThat(job.says(Code.PARTITIONS_UNREAD)).contains("settings is wrong");
    assertThat(saves).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders2", "orders-v2", "Order*"})
  void anotherTopicOrAFarNameIsNoSlip(String name) {
    counts.put("orders2", 1);
    set("exclude", name);

    assertThat(stream(0, 1).plan()).hasSize(2);
  }

  @Test
  void aSlipThatIsGivenLaterWithdrawsThePlanAndItsCorrectionRestoresIt() {
    Job job = stream(0, 1);

    set("exclude", "order");
    assertThat(job.plan()).isEmpty();
    assertThat(job.checked().plan()).isEmpty();

    set("exclude", "clicks");
    assertThat(job.checked().plan()).hasSize(2);
  }
}
