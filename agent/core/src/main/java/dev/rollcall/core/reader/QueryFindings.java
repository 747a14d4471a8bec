package dev.rollcall.core.reader;

import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The words for Structured Streaming's options. Kafka allows no character in a topic's name that
 * JSON would escape.
 */
public final class QueryFindings {
  /** What {@code startingOffsets} takes for a log's start. */
  private static final long EARLIEST = -2;

  private QueryFindings() {}

  /** The value of {@code assign} for these partitions. */
  public static String assignOption(Collection<Partition> partitions) {
    StringJoiner topics = new StringJoiner(",", "{", "}");
    Partitions.numbersByTopic(partitions)
        .forEach(
            (topic, numbers) ->
                topics.add('"' + topic + "\":" + numbers.toString().replace(" ", "")));
    return topics.toString();
  }

  /** For a query that reads more of a topic than it lists. The last are all that it reads. */
  public static Finding beyondItsList(String topic, Set<Integer> added, Collection<Partition> all) {
    String message =
        String.format(
            "The query reads %s of %s, which its assign option lacks, and keeps the offsets in its"
                + " checkpoint. Without Rollcall, Spark would take that for data loss.",
            Words.partitions(added), topic);
    return Finding.of(Code.PARTITIONS_ADDED, topic, message)
        .subject("assign")
        .fix("Before you remove Rollcall or its setting, set assign to " + assignOption(all) + ".")
        .number("beyondList", added.size())
        .build();
  }

  /** For a query that Spark refuses to start. It would read the partitions that come last. */
  public static Finding startsLack(
      String topic, Set<Integer> lacking, Map<Partition, Long> given, Collection<Partition> all) {
    String message =
        String.format(
            "The query's startingOffsets lacks %s of %s, so Spark refuses to start it.",
            Words.partitions(lacking), topic);
    return Finding.of(Code.PARTITIONS_UNREAD, topic, message)
        .subject("startingOffsets")
        .fix("To read them from their start, set it to " + startingOffsets(given, all) + ".")
        .number("unread", lacking.size())
        .build();
  }

  /** For a query without micro-batches. */
  public static Finding notChecked(String kind, String strategy) {
    String message =
        "Rollcall does not follow the offsets of a " + kind + " query, such as " + strategy + ".";
    return Finding.of(Code.NOT_CHECKED, null, message).subject("reader").build();
  }

  /** The value of {@code startingOffsets} for exactly these partitions. */
  static String startingOffsets(Map<Partition, Long> given, Collection<Partition> all) {
    Map<String, StringJoiner> byTopic = new TreeMap<>();
    all.stream()
        .sorted()
        .forEach(
            partition ->
                byTopic
                    .computeIfAbsent(partition.topic(), topic -> new StringJoiner(",", "{", "}"))
                    .add(
                        "\""
                            + partition.number()
                            + "\":"
                            + given.getOrDefault(partition, EARLIEST)));
    StringJoiner topics = new StringJoiner(",", "{", "}");
    byTopic.forEach((topic, offsets) -> topics.add('"' + topic + "\":" + offsets));
    return topics.toString();
  }
}
