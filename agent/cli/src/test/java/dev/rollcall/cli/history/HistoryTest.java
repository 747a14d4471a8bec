package dev.rollcall.cli.history;

import static dev.rollcall.cli.history.History.MAX_STREAMS;
import static dev.rollcall.cli.history.History.STREAMS_BETWEEN_FOLDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rollcall.model.findings.Code;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.FindingsReader;
import dev.rollcall.store.findings.StreamStatus;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private static final int MANY = 2 * STREAMS_BETWEEN_FOLDS + 100;

  private final List<Map<String, Object>> lines = new ArrayList<>();
  private final List<StreamStatus> retired = new ArrayList<>();
  private final History history = new History(retired::add);

  private Map<String, Object> write(String run, String stream, String kind) {
    Map<String, Object> fields = new HashMap<>(Map.of("job", "billing", "run", run));
    fields.putAll(Map.of("stream", stream, "event", kind));
    fields.put("time", Instant.ofEpochSecond(lines.size()).toString());
    lines.add(fields);
    return fields;
  }

  private void begin(String run, String stream, Code code, String topic) {
    write(run, stream, "opened");
    write(run, stream, "found")
        .putAll(Map.of("code", code.name(), "level", code.level().name(), "topic", topic));
  }

  private void readAsOneFile() {
    lines.forEach(fields -> history.add(new FindingsLine(fields, 1)));
  }

  @Property(tries = 4, seed = "1")
  void foldingKeepsTheVerdictHoweverTheFilesAreCutAndOrdered(@ForAll long seed) {
    lines.clear();
    begin("a", "lasting", Code.FETCH_RAISED, "images");
    for (int index = 0; index < MANY; index++) {
      begin("a", "c" + index, index == MANY - 1 ? Code.STREAM_OK : Code.FETCH_TOO_SMALL, "orders");
      write("a", "c" + index, "closed");
    }
    Random random = new Random(seed);
    List<List<FindingsLine>> files = new ArrayList<>();
    for (Map<String, Object> fields : lines) {
      if (files.isEmpty() || random.nextInt(300) == 0) {
        files.add(new ArrayList<>());
      }
      files.get(files.size() - 1).add(new FindingsLine(fields, files.size()));
    }
    Collections.shuffle(files, random);
    retired.clear();
    History shuffled = new History(retired::add);
    files.forEach(file -> file.forEach(shuffled::add));

    assertThat(retired).hasSizeGreaterThan(MANY - 500);
    JobStatus job = shuffled.jobs().get(0);
    assertThat(job.codes()).containsExactly("FETCH_RAISED", "STREAM_OK");
    assertThat(job.pastCount()).isEqualTo(MANY - 1);
    assertThat(retired).hasSize(MANY - 1);
  }

  @Test
  void killedRunsAreFoldedAndALivingTwinIsNot() {
    begin("twin", "s", Code.PARTITIONS_UNREAD, "orders");
    for (int index = 0; index < MANY; index++) {
      begin("run" + index, "s", Code.STREAM_OK, "orders");
      if (index % 100 == 99) {
        write("twin", "s", "checked");
      }
    }
    readAsOneFile();

    assertThat(retired).hasSizeGreaterThan(STREAMS_BETWEEN_FOLDS - 10);
    assertThat(history.jobs().get(0).codes()).containsExactly("PARTITIONS_UNREAD", "STREAM_OK");
  }

  @Test
  void streamsThatWereNeverCheckedAreFoldedAndStayUnchecked() {
    for (int index = 0; index < MANY; index++) {
      write("a", "c" + index, "opened");
      write("a", "c" + index, "closed");
    }
    readAsOneFile();

    assertThat(retired).hasSizeGreaterThan(MANY - 200);
    assertThat(history.jobs().get(0).health()).isEqualTo(Health.UNCHECKED);
  }

  @Test
  void pastTheLimitTheWorstStreamsStayAndANoteSaysSo() {
    for (int index = 0; index < MAX_STREAMS + STREAMS_BETWEEN_FOLDS; index++) {
      begin("a", "c" + index, index == 0 ? Code.FETCH_TOO_SMALL : Code.STREAM_OK, "t" + index);
      write("a", "c" + index, "closed");
    }
    readAsOneFile();

    assertThat(history.jobs().get(0).streams()).hasSize(MAX_STREAMS);
    assertThat(history.jobs().get(0).health()).isEqualTo(Health.ERROR);
    assertThat(history.notes()).singleElement().asString().contains("Left out 5,000");
  }

  @Test
  void endlessLineIsRefused() {
    ByteArrayInputStream endless = new ByteArrayInputStream(new byte[16_000_001]);
    assertThatIOException()
        .isThrownBy(() -> new FindingsReader(history::add).read("file", endless))
        .withMessageContaining("more than 16,000,000 characters");
  }
}
