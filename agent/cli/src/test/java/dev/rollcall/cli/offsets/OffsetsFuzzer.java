package dev.rollcall.cli.offsets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Partition;
import dev.rollcall.support.files.TextFile;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** Any bytes are refused with a reason, or give offsets that {@code --complete} keeps. */
public final class OffsetsFuzzer {
  private OffsetsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    StoredOffsets stored;
    try {
      stored = ExportParser.parseOneJob(TextFile.decode(input), "orders", ColumnChoice.NONE);
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank();
      return;
    }
    assertThat(stored.offsets().values()).isNotEmpty().allMatch(offset -> offset >= 0);

    Map<Partition, Long> all = new TreeMap<>(stored.offsets());
    all.putIfAbsent(new Partition(stored.offsets().firstKey().topic(), 77), 1_234_567L);
    String completed;
    try {
      completed = stored.safelyCompletedWith(all);
    } catch (IOException refused) {
      return;
    }
    assertThat(ExportParser.parseOneJob(completed, "orders", ColumnChoice.NONE).offsets())
        .isEqualTo(all);
  }
}
