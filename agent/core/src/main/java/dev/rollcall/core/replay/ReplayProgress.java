package dev.rollcall.core.replay;

import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import lombok.Getter;
import lombok.Setter;

/** What one request has replayed of a topic so far, and the words for that. */
final class ReplayProgress {
  /** Progress is said anew this many times. */
  private static final int STEPS = 10;

  @Getter private long count;
  private final TopicRanges read = new TopicRanges();
  private final TopicRanges expired = new TopicRanges();
  @Setter private Set<Integer> mayBeCut = Collections.emptySet();

  void read(int number, OffsetRange range) {
    count += range.size();
    read.put(number, read.of(number).plus(range).newest());
  }

  /** The log no longer has these of the named offsets. */
  void expired(int number, Ranges ranges) {
    expired.put(number, ranges);
  }

  Finding replaying(String topic, TopicRanges left, boolean ledgerWorks) {
    long total = count + left.size();
    String message =
        String.format(
            "The job is replaying %s beside its live records. Done: %s of %s. Still to read: %s.%s%s",
            topic,
            Words.number(count),
            Words.count(total, "offset"),
            Words.list(left.phrases()),
            deleted(),
            ledgerWorks ? "" : " It waits until the ledger can be written.");
    return Finding.of(Code.REPLAYING, topic, message)
        .gist(total + "/" + count * STEPS / total + "/" + ledgerWorks)
        .number("replayed", count)
        .number("remaining", left.size())
        .ranges(left)
        .build();
  }

  Finding replayed(String topic) {
    String message =
        count == 0
            ? "Nothing of "
                + topic
                + " is left to replay. What rollcall.replay names was replayed earlier, is not in the log, or lies ahead of the job."
            : "The job has replayed "
                + Words.count(count, "offset")
                + " of "
                + topic
                + ": "
                + Words.list(read.phrases())
                + ".";
    return Finding.of(Code.REPLAYED, topic, message + deleted())
        .number("replayed", count)
        .number("expired", expired.size())
        .ranges(read)
        .build();
  }

  /** For the deleted offsets of which the account has nothing else to say. */
  Optional<Finding> lost(String topic, OffsetTracker history) {
    TopicRanges lost =
        expired.map(
            (number, ranges) ->
                ranges
                    .minus(history.of(OffsetOutcome.PROCESSED, number))
                    .minus(history.of(OffsetOutcome.EXPIRED, number)));
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    String message =
        "Of what rollcall.replay names in "
            + topic
            + ", "
            + Words.list(lost.phrases())
            + " was deleted before the job read it, as far as Rollcall knows.";
    return Optional.of(
        Finding.of(Code.RECORDS_EXPIRED, topic, message)
            .subject("replay")
            .fix("Kafka no longer has them; only their source can send them again.")
            .number("expired", lost.size())
            .ranges(lost)
            .build());
  }

  private String deleted() {
    return (expired.isEmpty()
            ? ""
            : " The log no longer has " + Words.list(expired.phrases()) + ".")
        + (mayBeCut.isEmpty()
            ? ""
            : " Earlier records of that time may have been deleted from "
                + Words.partitions(mayBeCut)
                + ".");
  }
}
