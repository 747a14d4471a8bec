package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.StoredOffsets.Kind;
import dev.rollcall.support.files.TextFile;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A Structured Streaming checkpoint. Its file {@code offsets/N} has a version, a line of settings,
 * and a line for each source, with where batch N ends.
 */
public final class CheckpointOffsets {
  private static final Pattern START = Pattern.compile("\\s*+v(\\d++)[ \\t]*+\\n");

  private CheckpointOffsets() {}

  /** The offsets after the last finished batch. A failure's message is a clause. */
  public static Export read(File checkpoint) throws IOException {
    SortedSet<Long> planned = batchesIn(new File(checkpoint, "offsets"));
    if (planned.isEmpty()) {
      throw new IOException(
          checkpoint.isDirectory()
              ? "it has no batch under offsets/ (give the checkpointLocation of a Structured"
                  + " Streaming query; a DStream's checkpoint cannot be read)"
              : "it is not a local folder (copy one from HDFS or S3 first)");
    }
    File commits = new File(checkpoint, "commits");
    // Spark 2.1 keeps no commits. It plans a batch only once the one before it is done.
    SortedSet<Long> done = commits.exists() ? batchesIn(commits) : planned.headSet(planned.last());
    // A copy of a running query's folder may have a commit that is newer than its offsets.
    SortedSet<Long> known = new TreeSet<>(done).headSet(planned.last() + 1);
    if (known.isEmpty()) {
      throw new IOException("its query has not finished a batch");
    }
    String name = "offsets/" + known.last();
    String text = TextFile.read(new File(checkpoint, name).getPath());
    try {
      if (!recognises(text)) {
        throw new IOException("the first line is not a version such as v1");
      }
      return ExportParser.readWhole(text, new Export(null, ColumnChoice.NONE));
    } catch (IOException unusable) {
      throw new IOException("in " + name + ", " + unusable.getMessage(), unusable);
    }
  }

  static boolean recognises(String text) {
    Matcher start = START.matcher(text);
    return start.lookingAt() && text.substring(start.end()).trim().startsWith("{");
  }

  static void read(String text, Export export) throws IOException {
    export.requireNextOffsets();
    Matcher start = START.matcher(text);
    if (start.lookingAt() && !start.group(1).equals("1")) {
      throw new IOException("it has version " + start.group(1) + ", and only version 1 is known");
    }
    // A source that has no offset yet is a dash.
    List<JsonValue> lines =
        JsonValue.parse(text.replaceFirst("v1", "").replaceAll("(?m)^ *- *$", "null"));
    List<JsonValue> sources = lines.subList(1, lines.size());
    List<JsonValue> ofKafka =
        sources.stream().filter(CheckpointOffsets::isOfKafka).collect(Collectors.toList());
    if (ofKafka.isEmpty()) {
      throw new IOException("it has no offsets of a Kafka source");
    }
    for (JsonValue source : ofKafka) {
      // Each source reads for itself, perhaps the same topic.
      String name = ofKafka.size() == 1 ? "" : "source-" + sources.indexOf(source);
      StoredOffsets stored = export.job(name, Kind.CHECKPOINT, JsonOffsets::write);
      for (JsonValue topic : source.children) {
        for (JsonValue offset : topic.children) {
          stored.add(topic.name, offset.name, offset.number(), offset.place);
        }
      }
    }
  }

  private static boolean isOfKafka(JsonValue source) {
    return source.isObject()
        && !source.children.isEmpty()
        && source.children.stream()
            .allMatch(
                topic ->
                    topic.isObject()
                        && topic.children.stream().allMatch(each -> each.name.matches("\\d+")));
  }

  private static SortedSet<Long> batchesIn(File folder) throws IOException {
    String[] names = folder.exists() ? folder.list() : new String[0];
    if (names == null) {
      throw new IOException(folder + " may not be listed by this user");
    }
    return Arrays.stream(names)
        .filter(name -> name.matches("\\d{1,18}"))
        .map(Long::valueOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
