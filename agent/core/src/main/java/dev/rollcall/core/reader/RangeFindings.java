package dev.rollcall.core.reader;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The words for how a reader gets a range of offsets back: by a replay, or by its own means. */
public final class RangeFindings {
  /** More would not fit a log line. */
  private static final int MAX_RANGES = 32;

  private RangeFindings() {}

  /** Why the reader cannot replay, as a clause. Null if it can. */
  public static @Nullable String whyNoReplay(ReaderSpec reader, Settings settings) {
    if (!reader.readerType.takesDetours()) {
      return "only a Spark direct stream, or a consumer that assigns its partitions, can replay";
    }
    if (reader.caller() != Caller.JOB) {
      return "a library keeps this consumer's offsets, and may not expect them to go back";
    }
    if (reader.feedsWindowOrState()) {
      return "the stream feeds a window or a state, which a recovery would rebuild without the replayed records";
    }
    return reader.ledger(settings) == null || reader.lacksLastingLedger(settings)
        ? "a replay needs a rollcall.ledger that outlasts the job"
        : null;
  }

  public static String forSkipped(
      ReaderSpec reader, Settings settings, String topic, TopicRanges ranges) {
    String value = asSetting(topic, ranges);
    String read =
        whyNoReplay(reader, settings) == null
            ? "To read them once, set -Drollcall.replay="
                + value
                + (settings.repairs() ? "" : " in repair mode")
                + "."
            : byItsOwnMeans(reader, topic, ranges);
    return read
        + " If they were passed on purpose, set -Drollcall.accept="
        + value
        + "."
        + (ranges.rows().size() > MAX_RANGES
            ? " Those are the first " + MAX_RANGES + " ranges; audit lists all."
            : "");
  }

  /** For a reader that cannot replay. */
  public static String byItsOwnMeans(ReaderSpec reader, String topic, TopicRanges ranges) {
    switch (reader.readerType) {
      case QUERY_ASSIGN:
      case QUERY_SUBSCRIBE:
        return forQuery(topic, ranges);
      case SPARK_ASSIGN:
      case SPARK_SUBSCRIBE:
      case RECEIVER:
      case RANGES:
        return "To read them, give KafkaUtils.createRDD "
            + each(
                ranges,
                ", ",
                (number, range) ->
                    String.format(
                        "OffsetRange(\"%s\", %s, %s, %s)",
                        topic, number, range.from(), range.until()))
            + ".";
      default:
        return "To read them, have a consumer outside the group assign "
            + topic
            + ", and "
            + each(
                ranges,
                "; ",
                (number, range) ->
                    "seek partition "
                        + number
                        + " to "
                        + range.from()
                        + " and stop before "
                        + range.until())
            + ".";
    }
  }

  /** Such as {@code orders:2@100-249,orders:3@7-7}. */
  public static String asSetting(String topic, TopicRanges ranges) {
    return each(
        ranges,
        ",",
        (number, range) -> topic + ":" + number + "@" + range.from() + "-" + (range.until() - 1));
  }

  /** A query takes one range of each partition. */
  private static String forQuery(String topic, TopicRanges ranges) {
    Map<Partition, Long> starts = new TreeMap<>();
    Map<Partition, Long> ends = new TreeMap<>();
    ranges.partitions().stream()
        .limit(MAX_RANGES)
        .forEach(
            number -> {
              OffsetRange first = ranges.of(number).list().get(0);
              starts.put(new Partition(topic, number), first.from());
              ends.put(new Partition(topic, number), first.until());
            });
    return String.format(
        "To read them, run a batch query with assign=%s, startingOffsets=%s and endingOffsets=%s%s.",
        QueryFindings.assignOption(starts.keySet()),
        QueryFindings.startingOffsets(starts, starts.keySet()),
        QueryFindings.startingOffsets(ends, ends.keySet()),
        ranges.rows().size() > starts.size() ? ", and likewise for the other ranges" : "");
  }

  private static String each(
      TopicRanges ranges, String between, BiFunction<Integer, OffsetRange, String> words) {
    List<String> all = new ArrayList<>();
    ranges.forEachRange((number, range) -> all.add(words.apply(number, range)));
    return String.join(between, all.subList(0, Math.min(all.size(), MAX_RANGES)));
  }
}
