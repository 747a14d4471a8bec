package dev.rollcall.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A reader that took too much for named would let the audits excuse a loss. */
class NamedRangesTest {
  @Test
  void namesOnlyWhatLiesInARangeOfTheRightCode(@TempDir Path folder) throws IOException {
    Path findings =
        Files.writeString(
            folder.resolve("findings.jsonl"),
            """
            {"code":"RECORDS_SKIPPED","partitions":{"a":[[1,0,0,9]]},"ranges":{"a":[[0,1,3],[2,0,1]],"b":[[1,2,3]]}}
            {"code":"RECORDS_EXPIRED","ranges":{"b":[[0,0,1]]}}
            {"code":"RECORDS_REPEATED","ranges":{"a":[[1,1,2]]}}
            {"code":"RECORDS_SKIPPED","ranges":{"b":[[2,0,4]
            """);

    assertThat(records().filter(NamedRanges.missed(findings)::contains))
        .containsExactly("a/0/1", "a/0/2", "a/2/0", "b/0/0", "b/1/2");
    assertThat(records().filter(NamedRanges.repeated(findings)::contains)).containsExactly("a/1/1");
    assertThat(records().filter(NamedRanges.missed(folder.resolve("none"))::contains)).isEmpty();
  }

  private static Stream<String> records() {
    return Stream.of("a/0/", "a/1/", "a/2/", "b/0/", "b/1/", "b/2/")
        .flatMap(partition -> Stream.of(0, 1, 2, 3).map(offset -> partition + offset));
  }
}
