package dev.rollcall.core.replay;

import dev.rollcall.boot.settings.NamedRange;
import dev.rollcall.core.reader.RangeFindings;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.List;

/** The words for a replay that does not happen. */
public final class ReplayFindings {
  private ReplayFindings() {}

  public static Finding refused(String setting, NamedRange named, String why) {
    String message =
        "Rollcall does nothing for " + named.text() + " in " + setting + ": " + why + ".";
    return failed(named.topic(), setting + "=" + named.text(), message)
        .fix("Correct or remove it, since the next start judges it anew.")
        .build();
  }

  static Finding impossible(TopicView topic, String why, TopicRanges ranges) {
    return cannot(topic, "replay", ranges, why)
        .fix(RangeFindings.byItsOwnMeans(topic.spec(), topic.name(), ranges))
        .build();
  }

  static Finding wouldRead(TopicView topic, TopicRanges ranges, long unprocessed) {
    String message =
        String.format(
            "A replay would read %s of %s: %s. The job is known to have processed %s of them already. Rollcall only reports, so nothing is replayed.",
            Words.count(ranges.size(), "offset"),
            topic.name(),
            Words.list(ranges.phrases()),
            Words.number(ranges.size() - unprocessed));
    return Finding.of(Code.REPLAYING, topic.name(), message)
        .subject("report")
        .fix("To read them, set -Drollcall.mode=repair.")
        .number("remaining", ranges.size())
        .number("processed", ranges.size() - unprocessed)
        .ranges(ranges)
        .build();
  }

  static List<Finding> obstacles(
      TopicView topic, TopicRanges stopped, TopicRanges withGaps, TopicRanges tooMany) {
    List<Finding> findings = new ArrayList<>();
    if (!stopped.isEmpty()) {
      String message =
          "The replay of "
              + topic.name()
              + " has stopped before "
              + Words.list(stopped.phrases())
              + ". A batch failed there, or the job twice got no further. It goes on with its live records.";
      findings.add(
          failed(topic.name(), "replay-stopped", message)
              .fix(
                  "See the job's log for the cause. To try again, attach with the setting, or restart with another value for it.")
              .ranges(stopped)
              .build());
    }
    if (!withGaps.isEmpty()) {
      findings.add(
          cannot(topic, "replay-gaps", withGaps, "a batch could fail at a gap in their offsets")
              .fix(
                  "To try all the same, set -Drollcall.topics="
                      + topic.settings().topicsWith(topic.name())
                      + ".")
              .build());
    }
    if (!tooMany.isEmpty()) {
      findings.add(
          cannot(
                  topic,
                  "replay-count",
                  tooMany,
                  "the ledger remembers only "
                      + (Ranges.MAX_RANGES - 1)
                      + " named ranges of a partition")
              .fix("Name fewer ranges, or wait until earlier ones have expired.")
              .build());
    }
    return findings;
  }

  static Finding returned(String topic, TopicRanges passed) {
    String message =
        "The job's store holds offsets of "
            + topic
            + " from a replay. Rollcall starts the job at its live offsets, so it does not read "
            + Words.list(passed.phrases())
            + " again.";
    return Finding.of(Code.REPLAYED, topic, message)
        .subject("return")
        .fix("If that was a rewind on purpose, name the range in rollcall.replay.")
        .build();
  }

  static Finding notReturned(String topic, TopicRanges again, boolean repairs) {
    String message =
        "The job has started "
            + topic
            + " at an offset that a replay left in its store. "
            + (repairs
                ? "Rollcall's answer came too late, so the job may read "
                : "Rollcall only reports, so the job reads ")
            + Words.list(again.phrases())
            + " again.";
    return Finding.of(Code.RECORDS_REPEATED, topic, message)
        .subject("replay")
        .fix(
            repairs
                ? "To wait longer at a start, raise -Drollcall.timeout."
                : "To go on after them, restart with -Drollcall.mode=repair.")
        .number("repeated", again.size())
        .ranges(again)
        .build();
  }

  private static Finding.Builder cannot(
      TopicView topic, String subject, TopicRanges ranges, String why) {
    return failed(
            topic.name(),
            subject,
            "Rollcall does not replay "
                + Words.list(ranges.phrases())
                + " of "
                + topic.name()
                + ": "
                + why
                + ".")
        .ranges(ranges);
  }

  private static Finding.Builder failed(String topic, String subject, String message) {
    return Finding.of(Code.CHECK_FAILED, topic, message).subject(subject);
  }
}
