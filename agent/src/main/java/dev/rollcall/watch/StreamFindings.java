package dev.rollcall.watch;

import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Words;
import dev.rollcall.model.PartitionState;
import dev.rollcall.settings.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The words for a stream as a whole: that it is fine, or that it could not be checked. */
final class StreamFindings {
  private static final String UNCHANGED = " The job runs as it would without Rollcall.";

  private StreamFindings() {}

  static Finding ok(Collection<TopicView> views, Settings settings) {
    List<String> topics = new ArrayList<>();
    List<PartitionState> states = new ArrayList<>();
    long partitions = 0;
    for (TopicView view : views) {
      topics.add(view.topic + " (" + Words.count(view.layout.count(), "partition") + ")");
      partitions += view.layout.count();
      // A plain consumer's positions are a look old, so it may well have read what has expired.
      view.states().stream().filter(state -> state.expired() == 0).forEach(states::add);
    }
    String size =
        settings.checksFetch()
            ? "No record within the broker's limit can block it."
            : "Its fetch size is not checked.";
    TopicView first = views.iterator().next();
    String verb = first.traits.style.subscribes() ? "subscribes to" : "reads";
    String message = "The job " + verb + " every partition of " + Words.list(topics) + ". " + size;
    String only = views.size() == 1 ? first.topic : null;
    return Finding.of(Code.STREAM_OK, only, message)
        .number("partitionCount", partitions)
        .partitions(states)
        .build();
  }

  static Finding absent(Set<String> topics) {
    String message =
        "The cluster shows no topic " + Words.list(topics) + ", so Rollcall cannot check it.";
    return failed("topic", message)
        .fix("Check the name, this login's right to describe it, and any ZooKeeper chroot.")
        .build();
  }

  static Finding unanswered(Set<String> topics, String why) {
    String message = "Rollcall could not check " + named(topics) + ": " + why + ".";
    return failed(
            "cluster", message + " It changes nothing until it has an answer, and keeps trying.")
        .fix("Check that the brokers can be reached with the job's settings.")
        .gist("")
        .build();
  }

  static Finding late(Set<String> topics, long timeoutMillis) {
    String message =
        "Rollcall had no answer about " + named(topics) + " within " + Words.number(timeoutMillis);
    return failed("cluster", message + " ms. The job goes on, and a late answer is still used.")
        .fix("To wait longer, raise -Drollcall.timeout.")
        .build();
  }

  static Finding notApplied(String what, Throwable failure) {
    String message = "Rollcall could not " + what + ": " + Words.cause(failure) + ".";
    return failed(what, message + UNCHANGED).gist("").build();
  }

  static Finding leftAlone(String what, String why) {
    return failed(what, "Rollcall leaves " + what + " alone: " + why + "." + UNCHANGED)
        .fix("To check it from outside, use java -jar rollcall.jar check.")
        .build();
  }

  static Finding failedIn(String where, Throwable failure) {
    String message = "Rollcall failed in " + where + ": " + Words.cause(failure) + ".";
    return failed(where, message + " The job goes on, and may be unguarded.").gist("").build();
  }

  static Finding metTooLate() {
    String message =
        "This consumer was made before Rollcall was attached, and no longer holds its settings.";
    return failed("attach", message + UNCHANGED)
        .fix("Restart the job with -javaagent:rollcall.jar.")
        .build();
  }

  static List<Finding> badSettings(Settings settings) {
    List<Finding> findings = new ArrayList<>();
    for (String problem : settings.problems()) {
      findings.add(failed("setting " + findings.size(), problem).build());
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
