package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_SUBSCRIBE;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Request;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A driver that a cluster manager places has another home folder at each start. */
class ClusterModeTest extends CoreFixture {
  private static final String ON_HDFS = "hdfs://cluster/~/.rollcall";

  @BeforeEach
  void nameNoLedger() {
    set("ledger", "");
  }

  @ParameterizedTest
  @CsvSource({"mode, repair", "mode, report", "share, orders:0-3"})
  void withNoLastingLedgerItOnlyReports(String setting, String value) {
    set(setting, value);
    Job job = driver(SPARK_ASSIGN, null).start(at(10, 0, 1, 2)).checked();

    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("partition 3", "cluster mode");
    assertThat(job.finding(PARTITIONS_UNREAD).fix())
        .contains("-Drollcall.ledger=off", "-Drollcall.topics=orders");
  }

  @ParameterizedTest
  @CsvSource({"ledger, off", "ledger, /volume", "topics, orders"})
  void aSettingLetsItAdd(String setting, String value) {
    set(setting, value);

    assertThat(driver(SPARK_ASSIGN, null).start(at(10, 0, 1, 2)).checked().plan())
        .containsExactly("ADD 3@0");
  }

  @Test
  void theDefaultFileSystemHoldsALedgerThatLasts() {
    assertThat(driver(SPARK_ASSIGN, ON_HDFS).start(at(10, 0, 1, 2)).checked().plan())
        .containsExactly("ADD 3@0");
    assertThat(steps.stream().flatMap(step -> step.output().requests.stream()))
        .filteredOn(Request.LoadEntry.class::isInstance)
        .extracting(request -> ((Request.LoadEntry) request).place())
        .containsOnly(ON_HDFS);
  }

  @Test
  void onlyWhatTheLedgerShowsAsAddedIsAddedAgain() {
    end(stream(0, 1, 2).applyPlan().process(10, 40, 0, 1, 2, 3));
    growTo(5);

    Job job = driver(SPARK_ASSIGN, null).start(at(40, 0, 1, 2)).checked();

    assertThat(job.plan()).containsExactly("ADD 3@40");
    assertThat(job.applyPlan().checked().plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("not read partition 4", "cluster mode");
  }

  @Test
  void aSubscribersStartIsNotMoved() {
    commit(10, 0, 1, 2, 3);
    Job job = driver(SPARK_SUBSCRIBE, null).subscribe().get(0, 1, 2, 3).checked();
    growTo(5);

    assertThat(job.get(4).checked().plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("no offset for partition 4", "cluster mode");
  }

  private Job driver(ReaderType type, String defaultLedger) {
    return job(type).with(spec -> spec.inDriver(defaultLedger, true));
  }
}
