package dev.rollcall.core.history;

import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares a job's offsets with what the log still holds. */
public final class ExpiryRules {
  /** For the offsets that {@code check} takes from a query's checkpoint. */
  private static final String CHECKPOINT_FIX =
      "To go on and accept the loss, set failOnDataLoss=false, or start from a new checkpoint.";

  private ExpiryRules() {}

  /** The states whose offset is below the log's start. */
  public static List<PartitionState> below(Collection<PartitionState> states) {
    return states.stream()
        .filter(state -> state.offset() != null && state.expired() > 0)
        .collect(Collectors.toList());
  }

  /** The states whose offset is beyond the log's end. Such an offset is never moved. */
  public static List<PartitionState> beyond(Collection<PartitionState> states) {
    return states.stream()
        .filter(state -> offset(state) > state.bounds().end())
        .collect(Collectors.toList());
  }

  /** For offsets below the log's start that are left where they are. */
  public static Finding belowStart(String topic, List<PartitionState> below, boolean inCheckpoint) {
    List<String> each = new ArrayList<>();
    below.forEach(state -> each.add(standsAt(state) + " but starts at " + state.bounds().start()));
    String message =
        String.format(
            "The job's offsets for %s have expired: %s. %s",
            topic,
            Words.list(each),
            inCheckpoint
                ? "The query will fail there."
                : "The job will fail there, or jump to where auto.offset.reset sends it.");
    return Finding.of(Code.OFFSET_OUT_OF_RANGE, topic, message)
        .subject("below")
        .fix(
            inCheckpoint
                ? CHECKPOINT_FIX
                : "To go on from the log's start, set -Drollcall.expired=skip in repair mode.")
        .gist(Words.ranges(numbers(below)))
        .number("outOfRange", below.size())
        .number("expired", expired(below))
        .partitions(below)
        .build();
  }

  public static Finding beyondEnd(String topic, List<PartitionState> beyond, boolean inCheckpoint) {
    List<String> each = new ArrayList<>();
    beyond.forEach(state -> each.add(standsAt(state) + " but ends at " + state.bounds().end()));
    String message =
        String.format(
            "The job's offsets for %s are beyond the log's end: %s. The topic was re-created or"
                + " cut short, or the offsets are another cluster's.",
            topic, Words.list(each));
    return Finding.of(Code.OFFSET_OUT_OF_RANGE, topic, message)
        .subject("beyond")
        .fix(
            inCheckpoint
                ? CHECKPOINT_FIX
                : "Rollcall never moves such an offset. Correct it in the job's store.")
        .gist(Words.ranges(numbers(beyond)))
        .number("outOfRange", beyond.size())
        .partitions(beyond)
        .build();
  }

  /** For stored offsets of partitions that the topic does not have. */
  public static Finding absent(String topic, Set<Integer> absent, int count, boolean inCheckpoint) {
    String message =
        String.format(
            "The offsets name %s, but %s has only %s. The topic was re-created, or the offsets are"
                + " another cluster's.",
            Words.partitions(absent), topic, Words.count(count, "partition"));
    return Finding.of(Code.OFFSET_OUT_OF_RANGE, topic, message)
        .subject("absent")
        .fix(inCheckpoint ? CHECKPOINT_FIX : "Correct them in the job's store.")
        .number("outOfRange", absent.size())
        .build();
  }

  /**
   * For states that have lost offsets; null if none has. A run that was not seen may have read
   * some.
   */
  public static @Nullable Finding recordsExpired(
      String topic, Collection<PartitionState> states, boolean movedUp, boolean mayBeRead) {
    List<PartitionState> hit =
        states.stream().filter(state -> state.expired() > 0).collect(Collectors.toList());
    if (hit.isEmpty()) {
      return null;
    }
    boolean certain = !mayBeRead && hit.stream().allMatch(state -> state.offset() != null);
    String lost = Words.count(expired(hit), "offset") + " in " + Words.partitions(numbers(hit));
    String deleted =
        expired(hit) == 1
            ? " was deleted before the job read it"
            : " were deleted before the job read them";
    String seen = lost + " of " + topic + deleted + (certain ? "." : ", as far as Rollcall knows.");
    String message = seen + (movedUp ? " The job goes on from the log's start." : "");
    Finding.Builder finding = Finding.of(Code.RECORDS_EXPIRED, topic, message);
    TopicRanges ranges = new TopicRanges();
    hit.forEach(state -> ranges.add(state.partition().number(), state.expiredRange()));
    return finding
        .ranges(ranges)
        .takesTimes(true)
        .fix("Kafka no longer has them; only their source can send them again.")
        .gist(message + hit.stream().mapToLong(state -> state.bounds().start()).sum())
        .number("expired", expired(hit))
        .partitions(hit)
        .build();
  }

  private static long expired(Collection<PartitionState> states) {
    return states.stream().mapToLong(PartitionState::expired).sum();
  }

  private static List<Integer> numbers(Collection<PartitionState> states) {
    return states.stream().map(state -> state.partition().number()).collect(Collectors.toList());
  }

  private static String standsAt(PartitionState state) {
    return "partition " + state.partition().number() + " is at " + offset(state);
  }

  private static long offset(PartitionState state) {
    Long offset = state.offset();
    return offset == null ? 0 : offset;
  }
}
