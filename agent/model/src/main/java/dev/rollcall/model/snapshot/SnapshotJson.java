package dev.rollcall.model.snapshot;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Records as JSON. Fields of a later release are passed over. */
public final class SnapshotJson {
  /** Writes the public fields of a record, wherever it stands in a line, and leaves nulls out. */
  public static final JSON FIELDS = JSON.std.with(JSON.Feature.USE_FIELDS);

  private SnapshotJson() {}

  /**
   * Takes the parsed {@code state} field of a line. Throws a runtime exception if it is malformed.
   */
  public static StreamSnapshot from(Object state) {
    try {
      StreamSnapshot record = FIELDS.beanFrom(StreamSnapshot.class, FIELDS.asString(state));
      Objects.requireNonNull(record.cluster);
      for (TopicSnapshot topic : record.topicsWithAnAccount()) {
        Objects.requireNonNull(topic.topic);
        topic.partitions.forEach(partition -> Objects.requireNonNull(partition.reading));
        topic.withheld.forEach(Objects::requireNonNull);
        topic.account.requireWellFormed();
      }
      return record;
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }
}
