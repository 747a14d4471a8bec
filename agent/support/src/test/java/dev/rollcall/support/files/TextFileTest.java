package dev.rollcall.support.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void honoursAByteOrderMark(String encoding) throws IOException {
    assertThat(TextFile.decode("\ufeffgröße\r\n0:12\r".getBytes(encoding)))
        .isEqualTo("größe\n0:12\n");
  }

  @Test
  void aCommentInAnotherEncodingSpoilsNothingElse() throws IOException {
    assertThat(TextFile.decode("# größe\n0:12".getBytes(ISO_8859_1))).endsWith("e\n0:12");
  }

  @Test
  void refusesUtf16WithoutAMark(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("offsets"), "0:12", UTF_16LE);

    assertThatThrownBy(() -> TextFile.read(file.toString()))
        .hasMessageContaining("UTF-16 without a byte order mark");
  }
}
