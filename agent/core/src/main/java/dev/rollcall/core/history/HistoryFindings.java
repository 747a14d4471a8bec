package dev.rollcall.core.history;

import dev.rollcall.core.reader.RangeFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The words for what became of records. */
public final class HistoryFindings {

  private HistoryFindings() {}

  static Finding.Builder skipped(TopicView reader, TopicRanges skipped, boolean betweenRuns) {
    String topic = reader.name();
    String message =
        "The job has gone past "
            + offsets(topic, skipped, " that it has not processed")
            + ". They are still in the log."
            + (betweenRuns
                ? " It has started beyond where its last run ended, as after a reset of its offsets. A run without Rollcall, or one that wrote nothing to this ledger, looks the same."
                : "");
    return naming(Code.RECORDS_SKIPPED, topic, message, "skipped", skipped)
        .fix(RangeFindings.forSkipped(reader.spec(), reader.settings(), topic, skipped));
  }

  public static Finding repeated(String topic, TopicRanges repeated) {
    String message =
        "Because Rollcall added partitions, the job has repeated "
            + offsets(topic, repeated, "")
            + ".";
    return repeats(topic, message, repeated).build();
  }

  /** For added partitions that go on from before what an earlier run had processed. */
  public static Finding repeatsAtStart(String topic, TopicRanges repeated) {
    String message =
        "The job reads "
            + offsets(topic, repeated, " again")
            + ". An earlier run processed them, but the job's own stored offsets do not confirm that.";
    return repeats(topic, message, repeated).subject("restart").build();
  }

  public static Finding unjudged(String topic, TopicRanges jumps) {
    String message =
        "The job jumped over offsets in "
            + Words.partitions(jumps.partitions())
            + " of "
            + topic
            + ", and ended before Rollcall could tell whether they held records.";
    return Finding.of(Code.CHECK_FAILED, topic, message)
        .subject("jump")
        .fix(DoubtFindings.IF_MISSING)
        .ranges(jumps)
        .build();
  }

  /** It gives no rows to insert: they would be behind by the time that somebody reads them. */
  public static Finding storeDrops(
      String topic,
      ReaderType readerType,
      List<PartitionState> dropped,
      String ledger,
      String job) {
    Map<Integer, Long> offsets = new TreeMap<>();
    dropped.forEach(state -> offsets.put(state.partition().number(), state.offset()));
    String message =
        String.format(
            "The job read %s of %s in an earlier run, and has started without %s again",
            Words.partitions(offsets.keySet()), topic, offsets.size() == 1 ? "it" : "them");
    String fix =
        "Each start reads from the group's commit there, or without one from the log's start."
            + " Extend the job's own list of partitions.";
    if (readerType.readsInBatches()) {
      message +=
          ": its store has no offset there, so the job depends on Rollcall. This run began "
              + Words.offsets(offsets);
      fix =
          String.format(
              "Do not store those offsets, since the job moves on. Stop it, and insert the rows that"
                  + " check --complete --ledger %s --job %s then prints.",
              quoted(ledger), quoted(job));
    }
    return Finding.of(Code.STORE_DROPS_PARTITION, topic, message + ".")
        .fix(fix)
        .number("dropped", offsets.size())
        .partitions(dropped)
        .build();
  }

  public static Finding handedOver(String topic, Set<Integer> partitions) {
    String message =
        "The job has taken over "
            + Words.partitions(partitions)
            + " of "
            + topic
            + ", which Rollcall had added."
            + " A first start at the log's start is moved up to what was processed, so that it is not read twice.";
    return Finding.of(Code.PARTITIONS_ADDED, topic, message)
        .subject("handover")
        .number("handedOver", partitions.size())
        .build();
  }

  /** As one word for a shell. */
  private static String quoted(String text) {
    return text.matches("[\\w~/:.,@=+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static Finding.Builder repeats(String topic, String message, TopicRanges repeated) {
    return naming(Code.RECORDS_REPEATED, topic, message, "repeated", repeated)
        .fix("If the job's output is not idempotent, remove the repeats from it.");
  }

  private static String offsets(String topic, TopicRanges byPartition, String which) {
    boolean joined =
        byPartition.partitions().stream()
            .anyMatch(number -> byPartition.of(number).list().size() >= Ranges.MAX_RANGES);
    return (joined ? "up to " : "")
        + Words.count(byPartition.size(), "offset")
        + " of "
        + topic
        + which
        + ": "
        + Words.list(byPartition.phrases());
  }

  private static Finding.Builder naming(
      Code code, String topic, String message, String number, TopicRanges byPartition) {
    return Finding.of(code, topic, message).number(number, byPartition.size()).ranges(byPartition);
  }
}
