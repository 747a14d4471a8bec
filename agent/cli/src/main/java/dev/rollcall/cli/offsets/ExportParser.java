package dev.rollcall.cli.offsets;

import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the form of a text with offsets, and hands the text to that form's reader. */
public final class ExportParser {
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[mK]");
  private static final Pattern HBASE_CELL = Pattern.compile(" column=\\S+, timestamp=\\S+, value=");

  private ExportParser() {}

  /**
   * A failure's message is a clause that names the place and the cause.
   *
   * @param topic whose offsets they are, if the text does not say
   */
  public static Export parse(String text, @Nullable String topic, ColumnChoice choice)
      throws IOException {
    Export export = new Export(topic, choice);
    read(COLOUR.matcher(text).replaceAll("").replaceAll("[\\u00a0\\u202f]", " "), export);
    if (export.jobs().stream().allMatch(job -> job.topics().isEmpty())) {
      throw new IOException("it holds no offsets " + Export.ACCEPTED);
    }
    return export;
  }

  public static StoredOffsets parseOneJob(String text, @Nullable String topic) throws IOException {
    List<StoredOffsets> jobs = parse(text, topic, ColumnChoice.NONE).jobs();
    if (jobs.size() > 1) {
      throw new IOException("it holds the offsets of " + Words.count(jobs.size(), "job"));
    }
    return jobs.get(0);
  }

  private static void read(String text, Export export) throws IOException {
    String uncommented = ShellOutputFilter.withoutComments(text);
    String content = ShellOutputFilter.withoutTools(uncommented);
    if (uncommented.trim().isEmpty()) {
      throw new IOException("it is empty");
    } else if (HBASE_CELL.matcher(content).find()) {
      throw new IOException(
          "it is an HBase scan, whose row keys each job lays out in its own way (give the newest"
              + " offsets "
              + Export.ACCEPTED
              + ")");
    } else if (RangeOffsets.recognises(uncommented)) {
      RangeOffsets.read(uncommented, export);
    } else if (SessionOffsets.recognises(content)) {
      SessionOffsets.read(content, export);
    } else if (CheckpointOffsets.recognises(content)) {
      CheckpointOffsets.read(content, export);
    } else if (HashOffsets.recognises(content)) {
      HashOffsets.read(content, export);
    } else if (VerticalOffsets.recognises(content)) {
      VerticalOffsets.read(content, export);
    } else if (MapOffsets.recognises(content)) {
      MapOffsets.read(content, export);
    } else if (JsonOffsets.recognises(content)) {
      JsonOffsets.read(content, export);
    } else if (PairOffsets.recognises(content)) {
      PairOffsets.read(content, export);
    } else {
      RowOffsets.read(content, export);
    }
  }
}
