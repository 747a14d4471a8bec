package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.StoredOffsets.Form;
import dev.rollcall.cli.offsets.StoredOffsets.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The offsets in one text, job by job. It finds the text's form, and hands it to that reader. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class Export {
  static final String ACCEPTED =
      "as {\"orders\":{\"0\":12}}, as 0:12,1:40 or as topic,partition,offset rows";

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[mK]");
  private static final Pattern HBASE_CELL = Pattern.compile(" column=\\S+, timestamp=\\S+, value=");

  /** Whose offsets they are, if the text does not say. */
  final @Nullable String topic;

  final ColumnChoice choice;
  private final SortedMap<String, StoredOffsets> jobs = new TreeMap<>();

  /** Reads any of the forms. A failure's message is a clause that names the place and the cause. */
  public static Export parse(String text, @Nullable String topic, ColumnChoice choice)
      throws IOException {
    Export export = new Export(topic, choice);
    export.read(COLOUR.matcher(text).replaceAll("").replaceAll("[\\u00a0\\u202f]", " "));
    if (export.jobs.values().stream().allMatch(job -> job.topics().isEmpty())) {
      throw new IOException("it holds no offsets " + ACCEPTED);
    }
    return export;
  }

  /** In the order of their names. There is at least one. */
  public List<StoredOffsets> jobs() {
    return new ArrayList<>(jobs.values());
  }

  private void read(String text) throws IOException {
    String uncommented = ShellOutputFilter.withoutComments(text);
    String content = ShellOutputFilter.withoutTools(uncommented);
    if (uncommented.trim().isEmpty()) {
      throw new IOException("it is empty");
    } else if (HBASE_CELL.matcher(content).find()) {
      throw new IOException(
          "it is an HBase scan, whose row keys each job lays out in its own way (give the newest"
              + " offsets "
              + ACCEPTED
              + ")");
    } else if (RangeOffsets.recognises(uncommented)) {
      RangeOffsets.read(uncommented, this);
    } else if (SessionOffsets.recognises(content)) {
      SessionOffsets.read(content, this);
    } else if (CheckpointOffsets.recognises(content)) {
      CheckpointOffsets.read(content, this);
    } else if (HashOffsets.recognises(content)) {
      HashOffsets.read(content, this);
    } else if (VerticalOffsets.recognises(content)) {
      VerticalOffsets.read(content, this);
    } else if (MapOffsets.recognises(content)) {
      MapOffsets.read(content, this);
    } else if (JsonOffsets.recognises(content)) {
      JsonOffsets.read(content, this);
    } else if (PairOffsets.recognises(content)) {
      PairOffsets.read(content, this);
    } else {
      RowOffsets.read(content, this);
    }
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
