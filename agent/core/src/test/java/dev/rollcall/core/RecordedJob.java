package dev.rollcall.core;

import dev.rollcall.boot.settings.SettingSources;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A job on a real core and a topic {@code orders} of 4 partitions, and what its agent records. */
public final class RecordedJob {
  private final String name;
  private final ReaderType readerType;
  private final CoreFixture fixture = new CoreFixture();
  private final List<Job> readers = new ArrayList<>();
  private Job next;

  public RecordedJob(String name, ReaderType readerType) {
    this.name = name;
    this.readerType = readerType;
    next = fixture.job(readerType);
    cluster(1_048_588, Cleanup.NOT_COMPACTED, new BrokerLimits(false, 104_857_600, 0, 57_671_680));
  }

  public RecordedJob cluster(long limit, Cleanup cleanup, BrokerLimits brokers) {
    fixture.limits = new TopicLimits(limit, cleanup, Retention.FOR_EVER, "", "", false, brokers);
    return this;
  }

  /** Takes Rollcall's settings, such as {@code mode=report;topics=orders}. */
  public RecordedJob settings(String arguments) {
    SettingSources.fromArguments(arguments).forEach(fixture::set);
    return this;
  }

  public RecordedJob kafka(String setting, String value) {
    next.with(setting, value);
    return this;
  }

  public RecordedJob spec(Consumer<ReaderSpec> details) {
    next.with(details);
    return this;
  }

  public RecordedJob oldClient() {
    next.withOldClient();
    return this;
  }

  public RecordedJob heap(long megabytes) {
    next.withHeap(megabytes);
    return this;
  }

  /** Starts one more reader. One that assigns has offsets for its partitions. */
  public RecordedJob reading(int... partitions) {
    if (readerType.hidesAssignment() || !readerType.isJudged()) {
      next.subscribe();
    } else if (readerType.subscribes()) {
      next.subscribe().get(partitions);
    } else {
      next.start(CoreFixture.at(10, partitions));
    }
    readers.add(next);
    next = fixture.job(readerType);
    return this;
  }

  public RecordedJob whole() {
    return reading(0, 1, 2, 3);
  }

  /** Tells an event of the first reader. */
  public RecordedJob then(ReaderEvent event) {
    settle();
    readers.get(0).tell(event);
    return this;
  }

  /** Lines of a findings file, with the last state of each reader. */
  public String findings() {
    settle();
    StringBuilder lines = new StringBuilder();
    for (Job reader : readers) {
      StreamSnapshot state =
          reader.history().stream()
              .map(status -> status.snapshot)
              .filter(Objects::nonNull)
              .reduce((earlier, later) -> later)
              .orElseThrow();
      Map<String, Object> line = new LinkedHashMap<>(Map.of("version", 1));
      line.putAll(Map.of("event", "state", "time", "2026-03-01T10:00:00Z", "state", state));
      line.putAll(Map.of("job", name, "run", name, "stream", "stream-" + readers.indexOf(reader)));
      try {
        lines.append(SnapshotJson.FIELDS.asString(line)).append('\n');
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
    }
    return lines.toString();
  }

  /** Really grows the topic under the core that made the record, and says what it did. */
  public String outcomeOfGrowthTo(int count) {
    settle();
    fixture.growTo(count);
    Job first = readers.get(0);
    if (readerType.subscribes() && !readerType.hidesAssignment()) {
      first.get(IntStream.range(4, count).toArray());
    }
    boolean moved = settle();
    if (first.codes().contains(Code.PARTITIONS_UNREAD)) {
      return "misses";
    }
    return moved ? "repaired" : "safe";
  }

  /** Returns whether a reader was given a partition, or sent to its start. */
  private boolean settle() {
    boolean moved = false;
    for (int round = 0; round < 3; round++) {
      readers.forEach(reader -> reader.tell(new CheckAgain()).checked());
      for (Job reader : readers) {
        if (reader.status().raise != null) {
          reader.applyRaise();
        }
        if (!reader.status().moves.isEmpty()) {
          moved = true;
          reader.applyPlan();
        }
      }
    }
    return moved;
  }
}
