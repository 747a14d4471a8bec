package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "message.max.bytes=9000",
        "\ufeffmessage.max.bytes = 9000 \t\r\n",
        "  message.max.bytes: 9000\rbroker.id=1",
        "message.max.bytes 9000",
        "message.max.bytes=1\n#message.max.bytes=2\nmessage.max.bytes=9000",
        "message.max.bytes=\\\n  9000",
        "log.dirs=C:\\users\\kafka\nmessage.max.bytes=9000",
        "message.max.bytes=\u00a09000"
      })
  void readsTheFileAsOperatorsWriteIt(String text) throws IOException {
    for (String encoding : List.of("UTF-8", "UTF-16", "x-UTF-16LE-BOM")) {
      assertThat(read(text, encoding, true)).containsEntry("message.max.bytes", "9000");
    }
  }

  @Test
  void anOmittedSizeIsTheDefaultOfTheBrokersAge() throws IOException {
    assertThat(read("# Größe\nbroker.id=1", "ISO-8859-1", true))
        .containsEntry("message.max.bytes", "1000012");
    assertThat(read("node.id=1", "UTF-8", false)).containsEntry("message.max.bytes", "1048588");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10m", "1,000", "9000 # raised", "-1", ""})
  void aSizeThatKafkaRefusesIsNotGuessed(String size) {
    assertThatThrownBy(() -> read("message.max.bytes=" + size, "UTF-8", true))
        .hasMessageContaining("\"" + size + "\", not a number");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 604800000",
    "log.retention.hours = 2 , 7200000",
    "log.retention.hours=2;log.retention.minutes=3, 180000",
    "log.retention.minutes=3;log.retention.ms=5, 5",
    "log.retention.hours=-1, -3600000",
    "log.retention.hours=7d, ''"
  })
  void theFinestUnitOfRetentionWins(String lines, String millis) throws IOException {
    assertThat(read("broker.id=1\n" + lines.replace(';', '\n'), "UTF-8", true))
        .containsEntry("log.retention.ms", millis);
  }

  @Test
  void anotherFileIsNotTakenForAStockBroker() throws IOException {
    assertThatThrownBy(() -> read("group.id=billing", "UTF-8", true))
        .hasMessageContaining("no broker's settings");
    assertThatThrownBy(() -> BrokerFile.read(folder.toString(), true))
        .hasMessageContaining("is a folder");
    assertThatThrownBy(() -> BrokerFile.read(folder + "/none", true))
        .hasMessageContaining("does not exist");
    try (RandomAccessFile huge = new RandomAccessFile(folder + "/huge", "rw")) {
      huge.setLength(65 << 20);
    }
    assertThatThrownBy(() -> BrokerFile.read(folder + "/huge", true))
        .hasMessageContaining("larger than 64 MB");
  }

  private Map<String, String> read(String text, String encoding, boolean old) throws IOException {
    return BrokerFile.read(
        Files.writeString(folder.resolve("server.properties"), text, Charset.forName(encoding))
            .toString(),
        old);
  }
}
