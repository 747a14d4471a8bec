package dev.rollcall.core.reader;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.Set;

/** The words for readers that Rollcall does not widen, or does not judge. */
public final class ReaderFindings {
  private static final String FLINK_FIX =
      "Set %s=60000 in the source's Kafka properties, and restart the job from a savepoint.";

  private ReaderFindings() {}

  /** The reason is whole sentences. The fix may be empty. */
  public static Finding notChecked(String why, String fix) {
    return Finding.of(Code.NOT_CHECKED, null, why).subject("reader").fix(fix).build();
  }

  /** For a reader whose partitions are not judged. The reason is a clause. */
  public static Finding onlySize(String why) {
    return notChecked(why + ", so Rollcall checks only its fetch size.", "");
  }

  /** For a {@code KafkaShareConsumer}. */
  public static Finding shareGroup() {
    return notChecked(
        "A KafkaShareConsumer reads here. The brokers hand its records out and keep its progress, so Rollcall does not check it.",
        "");
  }

  /** For ranges that leave out partitions, and give no grounds for an alarm. */
  public static Finding someRanges(String topic, Set<Integer> named, int count, boolean chosen) {
    String message =
        String.format(
            "%s has %s, and the job's ranges name %s. %s",
            topic,
            Words.count(count, "partition"),
            Words.partitions(named),
            chosen
                ? "They look chosen, as for a replay, so Rollcall does not judge what they omit."
                : "The others are empty, so it may have left them out on purpose.");
    return Finding.of(Code.NOT_CHECKED, topic, message).subject("ranges").build();
  }

  /** For a consumer of a library that keeps its own books, and that lacks partitions. */
  public static Finding leftToLibrary(String topic) {
    String message =
        "A library shares out the partitions of "
            + topic
            + ", and this JVM holds only some. Rollcall does not judge whether the rest are read.";
    return Finding.of(Code.NOT_CHECKED, topic, message).subject("library").build();
  }

  /** Why a reader that Rollcall does not widen lacks partitions. */
  public static String whyUnread(ReaderType readerType) {
    switch (readerType) {
      case RANGES:
        return "Its ranges run to the log's end, so its list of partitions looks stale. Rollcall"
            + " adds no range, since the job would not store it.";
      case FLINK_CONSUMER:
      case FLINK_SOURCE:
        return "Flink's partition discovery is off, and Rollcall does not change a Flink job.";
      default:
        return "Rollcall does not change this kind of stream.";
    }
  }

  /** What mends that. */
  public static String howToRead(ReaderType readerType) {
    switch (readerType) {
      case RANGES:
        return "Make a range for each partition that the cluster lists, from offset 0 where none"
            + " is stored.";
      case FLINK_CONSUMER:
        return String.format(FLINK_FIX, "flink.partition-discovery.interval-millis");
      case FLINK_SOURCE:
        return String.format(FLINK_FIX, "partition.discovery.interval.ms")
            + " Starting offsets of latest() can skip what is waiting.";
      default:
        return "Subscribe to the topic, or list every partition.";
    }
  }
}
