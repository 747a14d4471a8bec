package dev.rollcall.core.partitions;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.LogSample.Gaps;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Judges a Spark direct stream against gaps in a topic's offsets. Even a stream that accepts gaps
 * looks for a record after each one, so it fails at a marker that is the last thing in a log.
 */
public final class GapRules {
  private static final String AT_A_MARKER =
      " batch that ends in a transaction marker waits for the next record, and fails if none comes"
          + " within spark.streaming.kafka.consumer.poll.ms.";

  /** What reading one partition means for the stream. */
  public enum Risk {
    CAN_FAIL,
    NONE_SEEN,
    UNKNOWN
  }

  private GapRules() {}

  public static Risk risk(GapSupport support, Cleanup cleanup, LogSample sample) {
    boolean accepts = support == GapSupport.ON;
    if (shows(support, sample) || (!accepts && cleanup == Cleanup.COMPACTED)) {
      return Risk.CAN_FAIL;
    }
    boolean mayHideGaps = sample.gaps() == Gaps.NONE_SEEN && cleanup == Cleanup.UNKNOWN;
    return sample.gaps() == Gaps.UNKNOWN || (mayHideGaps && !accepts)
        ? Risk.UNKNOWN
        : Risk.NONE_SEEN;
  }

  /** {@code OFFSET_GAPS}, given samples of the partitions that the stream reads, by number. */
  public static Optional<Finding> finding(
      String topic, GapSupport support, Cleanup cleanup, Map<Integer, LogSample> samples) {
    Set<Integer> affected = new TreeSet<>();
    samples.forEach(
        (partition, sample) -> {
          if (shows(support, sample)) {
            affected.add(partition);
          }
        });
    if (affected.isEmpty() && (support == GapSupport.ON || cleanup != Cleanup.COMPACTED)) {
      return Optional.empty();
    }
    boolean transactional = samples.values().stream().anyMatch(LogSample::transactional);
    String seen =
        affected.isEmpty()
            ? " is compacted, which leaves gaps in the offsets of a job that falls behind"
            : (transactional ? " is written in transactions, which leave" : " has")
                + " gaps in the offsets of "
                + Words.partitions(affected);
    String follows =
        support == GapSupport.ON
            ? "This stream accepts gaps, but a" + AT_A_MARKER
            : "This stream does not accept gaps, and a batch can fail at one.";
    return Optional.of(
        Finding.of(Code.OFFSET_GAPS, topic, topic + seen + ". " + follows)
            .fix(fix(support, transactional))
            .gist(support + "/" + transactional)
            .number("withGaps", affected.size())
            .build());
  }

  /** What the user can do about {@link Risk#CAN_FAIL}, in whole sentences. */
  public static String fix(GapSupport support, boolean transactional) {
    if (support == GapSupport.OFF) {
      String set = "Set " + GapSupport.SETTING + "=true.";
      return transactional ? set + " Even then, a" + AT_A_MARKER : set;
    }
    if (support == GapSupport.ON) {
      return "No setting of this connector prevents that. Structured Streaming reads such topics"
          + " from Spark 2.4.";
    }
    return "This connector has no setting for gaps. "
        + (transactional ? "Structured Streaming reads" : "The 0-10 connector can read")
        + " such topics from Spark 2.4.";
  }

  private static boolean shows(GapSupport support, LogSample sample) {
    return sample.transactional() || (support != GapSupport.ON && sample.gaps() == Gaps.FOUND);
  }
}
