package dev.rollcall.core.reader;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The words for a stream as a whole: that it is fine, or that it could not be checked. */
public final class StreamFindings {
  private static final String UNCHANGED = " The job runs as it would without Rollcall.";

  private static final String FROM_OUTSIDE =
      "To check it from outside, use java -jar rollcall.jar check.";

  private StreamFindings() {}

  public static Finding ok(
      ReaderType readerType,
      Map<String, Integer> counts,
      List<PartitionState> states,
      boolean mayHideGaps,
      Settings settings) {
    List<String> topics = new ArrayList<>();
    List<String> shared = new ArrayList<>();
    counts.forEach(
        (topic, count) -> {
          Share share = settings.shareOf(topic);
          if (share == null) {
            topics.add(topic + " (" + Words.count(count, "partition") + ")");
          } else {
            shared.add(topic + " (" + Words.partitions(share.among(count)) + " of " + count + ")");
          }
        });
    StringJoiner what = new StringJoiner(", and ", " ", ". ");
    if (!topics.isEmpty()) {
      what.add("every partition of " + Words.list(topics));
    }
    if (!shared.isEmpty()) {
      what.add("its share of " + Words.list(shared));
    }
    // A plain consumer's positions are a look old, so it may well have read what has expired.
    states.removeIf(state -> state.expired() > 0);
    String size =
        settings.checksFetch()
            ? "No record within the broker's limit can block it."
            : "Its fetch size is not checked.";
    String verb = readerType.subscribes() ? "subscribes to" : "reads";
    String message =
        "The job "
            + verb
            + what
            + size
            + (mayHideGaps
                ? " It is not known whether compaction can leave gaps, which it would fail at."
                : "");
    String only = counts.size() == 1 ? counts.keySet().iterator().next() : null;
    return Finding.of(Code.STREAM_OK, only, message)
        .number("partitionCount", counts.values().stream().mapToLong(count -> count).sum())
        .partitions(states)
        .build();
  }

  public static Finding readsUnlisted(String topic, Set<Integer> numbers) {
    String message = unlisted(topic, numbers) + " Now reading from those offsets.";
    return Finding.of(Code.PARTITIONS_ADDED, topic, message)
        .subject("unlisted")
        .fix("Extend the job's list, since Spark would not start it without Rollcall.")
        .number("added", numbers.size())
        .build();
  }

  public static Finding failsOnUnlisted(String topic, Set<Integer> numbers) {
    String message = unlisted(topic, numbers) + " Spark will fail with \"No current assignment\".";
    return Finding.of(Code.PARTITIONS_UNREAD, topic, message)
        .subject("unlisted")
        .fix("Extend the job's list, or set -Drollcall.mode=repair.")
        .number("unread", numbers.size())
        .build();
  }

  private static String unlisted(String topic, Set<Integer> numbers) {
    return String.format(
        "The job's offsets include %s of %s, and its list of partitions does not.",
        Words.partitions(numbers), topic);
  }

  public static Finding absent(Set<String> topics) {
    String message =
        "The cluster shows no topic " + Words.list(topics) + ", so Rollcall cannot check it.";
    return failed("topic", message)
        .fix("Check the name, this login's right to describe it, and any ZooKeeper chroot.")
        .build();
  }

  public static Finding unanswered(Set<String> topics, String why) {
    String message = "Rollcall could not check " + named(topics) + ": " + why + ".";
    return failed(
            "cluster", message + " It changes nothing until it has an answer, and keeps trying.")
        .fix("Check that the brokers can be reached with the job's settings.")
        .gist("")
        .build();
  }

  public static Finding late(Set<String> topics, long timeoutMillis) {
    String message =
        "Rollcall had no answer about " + named(topics) + " within " + Words.number(timeoutMillis);
    return failed("delay", message + " ms. The job goes on, and a late answer is still used.")
        .fix("To wait longer, raise -Drollcall.timeout.")
        .build();
  }

  public static Finding noCommits(String topic, String why) {
    String message = "Rollcall could not read the group's commits for " + topic + ": " + why + ".";
    return Finding.of(Code.CHECK_FAILED, topic, message + " It keeps trying.")
        .subject("commits")
        .fix("Check the group's coordinator, and this login's right to describe the group.")
        .gist("")
        .build();
  }

  public static Finding noSearch(String why) {
    return failed(
            "record",
            "Rollcall could not look for a blocking record: "
                + why
                + ". One may still stop the job.")
        .fix("Check that the brokers can be reached with the job's settings.")
        .gist("")
        .build();
  }

  public static Finding recreated(String topic) {
    String message =
        topic + " was re-created while the job ran, so its offsets are the old topic's.";
    return Finding.of(Code.CHECK_FAILED, topic, message)
        .subject("recreated")
        .fix("Correct them in the job's store, and restart it.")
        .build();
  }

  public static Finding notApplied(String what, String cause) {
    String message = "Rollcall could not " + what + ": " + cause + ".";
    return failed(what, message + UNCHANGED).fix(FROM_OUTSIDE).gist("").build();
  }

  public static Finding leftAlone(String what, String why) {
    return failed(what, "Rollcall leaves " + what + " alone: " + why + "." + UNCHANGED)
        .fix(FROM_OUTSIDE)
        .build();
  }

  public static Finding failedIn(String where, Throwable failure) {
    String message = "Rollcall failed in " + where + ": " + Words.cause(failure) + ".";
    return failed(where, message + " The job goes on, and may be unguarded.")
        .fix(FROM_OUTSIDE)
        .gist("")
        .build();
  }

  public static Finding metTooLate() {
    String message =
        "This consumer was made before Rollcall was attached, and no longer holds its settings.";
    return failed("attach", message + UNCHANGED)
        .fix("Restart the job with -javaagent:rollcall.jar.")
        .build();
  }

  public static List<Finding> badSettings(Settings settings) {
    List<Finding> findings = new ArrayList<>();
    for (String problem : settings.warnings()) {
      findings.add(
          failed("setting " + findings.size(), problem)
              .fix("Correct it, and restart the job or attach with the right value.")
              .build());
    }
    return findings;
  }

  private static String named(Set<String> topics) {
    return topics.isEmpty() ? "the job's topics" : Words.list(topics);
  }

  private static Finding.Builder failed(String subject, String message) {
    return Finding.of(Code.CHECK_FAILED, null, message).subject(subject);
  }
}
