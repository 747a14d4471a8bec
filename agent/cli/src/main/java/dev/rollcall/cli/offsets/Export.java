package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.StoredOffsets.Form;
import dev.rollcall.cli.offsets.StoredOffsets.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The offsets in one text, job by job, as {@code ExportParser} finds them. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class Export {
  static final String ACCEPTED =
      "as {\"orders\":{\"0\":12}}, as 0:12,1:40 or as topic,partition,offset rows";

  /** Whose offsets they are, if the text does not say. */
  final @Nullable String topic;

  final ColumnChoice choice;
  private final SortedMap<String, StoredOffsets> jobs = new TreeMap<>();

  /** In the order of their names. There is at least one. */
  public List<StoredOffsets> jobs() {
    return new ArrayList<>(jobs.values());
  }

  /** The kind and the form count when the job is first named. */
  StoredOffsets job(String name, Kind kind, Form form) {
    return jobs.computeIfAbsent(name, first -> new StoredOffsets(name, kind, form));
  }

  StoredOffsets job(String name, Form form) {
    return job(name, Kind.STORE, form);
  }

  String topicOr(@Nullable String named) throws IOException {
    if (named != null) {
      return named;
    }
    if (topic == null) {
      throw new IOException("it names no topic, so give exactly one with --topic");
    }
    return topic;
  }

  /** One name for a job that several keys tell apart. */
  static String nameOf(String outer, String inner) {
    return outer.isEmpty() || inner.isEmpty() ? outer + inner : outer + "/" + inner;
  }

  /** Whether a word is one of the parts of a path or a key, such as {@code billing:orders}. */
  public static boolean isPartOf(String word, String key) {
    return Arrays.asList(key.split("[/:|]", -1)).contains(word);
  }
}
