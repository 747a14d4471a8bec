package dev.rollcall.model.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FindingDocsTest {
  @Test
  void everyCodeHasAnEntryWithItsLevel() throws IOException {
    String docs = Files.readString(Path.of("../../docs/findings.md")).replace("\r", "");

    for (Code code : Code.values()) {
      assertThat(docs).contains("## " + code + "\n\n" + code.level() + ".");
    }
  }
}
