package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.StoredOffsets.Form;
import dev.rollcall.cli.offsets.StoredOffsets.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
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

  /** The first row with two numbers, by the names of its columns, for advice on what to choose. */
  final Map<String, String> firstRow = new LinkedHashMap<>();

  /** Whether two rows have one partition, so that a column may tell jobs apart. */
  boolean repeatsPartitions;

  private final SortedMap<String, StoredOffsets> jobs = new TreeMap<>();

  /** In the order of their names. There is at least one. */
  public List<StoredOffsets> jobs() {
    return new ArrayList<>(jobs.values());
  }

  /** The kind and the form count when the job is first named. */
  StoredOffsets job(String name, Kind kind, Form form) {
    return jobs.computeIfAbsent(
        name, first -> new StoredOffsets(name, kind, form, choice.lastRead));
  }

  StoredOffsets job(String name, Form form) {
    return job(name, Kind.STORE, form);
  }

  /** Whether the reading has come as far as a job with the user's topic, or with any. */
  boolean hasTopic() {
    return jobs.values().stream().anyMatch(job -> topic == null || job.topics().contains(topic));
  }

  /** True too if the user has given no topic. */
  boolean isNamedIn(String text) {
    return topic == null
        || Pattern.compile("(?<![\\w.-])" + Pattern.quote(topic) + "(?![\\w.-]*[a-zA-Z_])")
            .matcher(text)
            .find();
  }

  /** For a form that cannot be another way. */
  void requireNextOffsets() throws IOException {
    if (choice.lastRead) {
      throw new IOException(
          "it has Spark's offsets, which are the next to read (leave --last-read out)");
    }
  }

  /** A column without a name that can be typed goes by its number. */
  void saw(List<String> names, List<String> cells) {
    if (firstRow.isEmpty() && cells.stream().filter(Numbers::looksLikeOne).count() > 1) {
      for (String cell : cells) {
        String name = names.size() == cells.size() ? names.get(firstRow.size()) : "";
        boolean isFit =
            name.matches("[a-zA-Z_][\\w.-]*") && Collections.frequency(names, name) == 1;
        firstRow.put(isFit ? name : String.valueOf(firstRow.size() + 1), cell);
      }
    }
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
