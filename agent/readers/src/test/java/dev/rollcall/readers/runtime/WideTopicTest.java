package dev.rollcall.readers.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WideTopicTest {
  @Test
  void logLinesStayShortAtTenThousandPartitions(@TempDir Path folder) {
    WideTopic topic = new WideTopic(folder, 10_000);

    topic.end(topic.runTwice());

    assertThat(topic.findings)
        .extracting(Finding::code)
        .contains(
            Code.PARTITIONS_ADDED, Code.RECORDS_EXPIRED, Code.STORE_DROPS_PARTITION, Code.CAUGHT_UP)
        .doesNotContain(Code.CHECK_FAILED);
    assertThat(topic.longestLine()).isLessThan(1_000);
  }
}
