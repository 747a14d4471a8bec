package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActiveFindingsTest {
  private final ActiveFindings findings = new ActiveFindings();

  @Test
  void aRepairLeavesAStreamClearAndAnOpenQuestionDoesNot() {
    findings.announce(finding(Code.PARTITIONS_ADDED, "added"));
    findings.set("size", finding(Code.PARALLELISM, "cores"));
    assertThat(findings.isClear()).isTrue();

    findings.set("cluster", finding(Code.CHECK_FAILED, "down"));
    assertThat(findings.isClear()).isFalse();

    findings.set("cluster", List.of());
    findings.announce(finding(Code.PARTITIONS_UNREAD, "skipped"));
    assertThat(findings.isClear()).isFalse();
    assertThat(findings.all())
        .extracting(Finding::message)
        .containsExactly("skipped", "added", "cores");
  }

  private static Finding finding(Code code, String message) {
    return Finding.of(code, "orders", message).build();
  }
}
