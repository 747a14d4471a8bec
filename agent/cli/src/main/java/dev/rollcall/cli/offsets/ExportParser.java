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
    String plain =
        ShellOutputFilter.withoutComments(
            COLOUR.matcher(text).replaceAll("").replaceAll("[\\u00a0\\u202f]", " "));
    Export whole = new Export(topic, choice);
    String refusal = null;
    try {
      if (choice.path == null && (readWhole(plain, whole).hasTopic() || !whole.isNamedIn(plain))) {
        return whole;
      }
    } catch (IOException unusable) {
      refusal = unusable.getMessage();
    }
    EmbeddedOffsets embedded = new EmbeddedOffsets(whole);
    embedded.search(plain, "", 0);
    if (choice.path != null) {
      return embedded.read(choice.path);
    }
    Candidates candidates = new Candidates(plain, whole).addPaths(embedded);
    if (embedded.found.isEmpty() && refusal == null) {
      return whole;
    } else if (refusal != null && (whole.hasTopic() || CheckpointOffsets.recognises(plain))) {
      throw (whole.repeatsPartitions ? candidates.addColumns() : candidates).refusal(refusal);
    } else if (embedded.damage != null) {
      throw candidates.refusal(embedded.damage);
    } else if (embedded.found.isEmpty()) {
      throw candidates.addColumns().refusal(String.valueOf(refusal));
    } else if (refusal != null
        && embedded.isPlain
        && embedded.found.values().stream().flatMap(List::stream).distinct().count() == 1) {
      return embedded.read(embedded.found.keySet().iterator().next());
    }
    throw candidates.refusal("it does not show which offsets are the job's");
  }

  public static StoredOffsets parseOneJob(String text, @Nullable String topic, ColumnChoice choice)
      throws IOException {
    List<StoredOffsets> jobs = parse(text, topic, choice).jobs();
    if (jobs.size() > 1) {
      throw new IOException("it holds the offsets of " + Words.count(jobs.size(), "job"));
    }
    return jobs.get(0);
  }

  /** Takes the text for one form from its start to its end. */
  static Export readWhole(String uncommented, Export export) throws IOException {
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
    if (export.jobs().stream().allMatch(job -> job.topics().isEmpty())) {
      throw new IOException("it holds no offsets " + Export.ACCEPTED);
    }
    return export;
  }
}
