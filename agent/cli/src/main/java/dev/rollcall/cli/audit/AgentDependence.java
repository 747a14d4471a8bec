package dev.rollcall.cli.audit;

import static java.util.stream.Collectors.toList;

import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.PartitionAccount;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.AgentNeed;
import dev.rollcall.model.snapshot.AgentNeed.Cause;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Tells why jobs need the agent: what their current streams noted, and what earlier runs add. */
final class AgentDependence {
  private final Accounts accounts;

  /** By cluster and topic, as the job that looked last saw them. */
  private final Map<List<String>, Integer> counts = new HashMap<>();

  /** A topic only grows, so the most that was seen under an id outweighs any clock. */
  private final Map<String, Integer> countsById = new HashMap<>();

  AgentDependence(Collection<JobStatus> jobs, Accounts accounts) {
    this.accounts = accounts;
    jobs.stream()
        .flatMap(job -> job.streams().stream())
        .sorted(Comparator.comparing(StreamStatus::stateTime))
        .map(StreamStatus::state)
        .filter(Objects::nonNull)
        .forEach(this::noteCounts);
  }

  /** The weightiest first. There are none only if every stream was seen to do without the agent. */
  List<Need> of(JobStatus job) {
    Set<Need> needs = new LinkedHashSet<>();
    for (StreamStatus stream : job.streams()) {
      StreamSnapshot state = stream.state();
      List<Need> own = new ArrayList<>();
      if (state != null) {
        state.topics.forEach(topic -> own.addAll(ofTopic(job.name(), state, topic)));
      }
      stream.standing().stream()
          .filter(AgentDependence::castsDoubt)
          .forEach(found -> own.add(Need.unknown(found.code + " stands: " + found.message)));
      if (state == null) {
        needs.add(Need.unknown(withoutState(stream, own.isEmpty())));
      }
      needs.addAll(own);
    }
    return needs.stream().sorted(Comparator.comparing(need -> need.answer)).collect(toList());
  }

  private static String withoutState(StreamStatus stream, boolean seemsFine) {
    return stream.hasVerdict() || !seemsFine
        ? "A stream has no account: its findings have no state line."
        : "A stream was never checked.";
  }

  private void noteCounts(StreamSnapshot state) {
    for (TopicSnapshot topic : state.topics) {
      if (topic.account.topicId != null) {
        countsById.merge(topic.account.topicId, topic.count, Math::max);
      }
    }
    state.topics.stream()
        .filter(topic -> topic.count > 0)
        .forEach(topic -> counts.put(Arrays.asList(state.cluster, topic.topic), topic.count));
  }

  /** What was skipped is in the account, and a ledger's troubles end with the agent. */
  private static boolean castsDoubt(FindingsLine found) {
    return (found.level == Level.ERROR && !found.code.equals(Code.RECORDS_SKIPPED.name()))
        || (found.code.equals(Code.CHECK_FAILED.name()) && !found.subject.startsWith("ledger"))
        || found.code.equals(Code.NOT_CHECKED.name());
  }

  private List<Need> ofTopic(String job, StreamSnapshot state, TopicSnapshot topic) {
    TopicAccount account = Objects.requireNonNull(accounts.of(job, state, topic));
    long since = topic.account.since;
    List<Need> needs = new ArrayList<>();
    for (AgentNeed noted : topic.account.needs) {
      // Without a ledger, the agent cannot tell that it has started these before.
      List<Integer> again =
          noted.cause.equals(Cause.NEWLY_STARTED.name()) && !topic.account.recovered
              ? those(noted.partitions, account, each -> each.wasProcessedBefore(since))
              : new ArrayList<>();
      needs.add(
          again.isEmpty()
              ? Need.of(topic.topic, noted)
              : Need.of(Cause.DROPPED, topic.topic, again, ""));
    }
    List<Integer> inCheckpoint =
        those(reading(topic, Reading.OWN), account, PartitionAccount::isKeptByCheckpoint);
    if (topic.account.recovered && !inCheckpoint.isEmpty()) {
      needs.add(Need.of(Cause.IN_CHECKPOINT, topic.topic, inCheckpoint, ""));
    }
    if (!topic.withheld.isEmpty()) {
      needs.add(Need.of(Cause.NARROWED, topic.topic, topic.withheld, ""));
    }
    List<Integer> unread = reading(topic, Reading.UNREAD);
    int count =
        Math.max(
            counts.getOrDefault(Arrays.asList(state.cluster, topic.topic), 0),
            countsById.getOrDefault(topic.account.topicId, 0));
    if (topic.excluded) {
      needs.add(Need.unknown(topic.topic + " is in rollcall.exclude, so it is not checked."));
    } else if (topic.count == 0) {
      needs.add(Need.unknown("No check of " + topic.topic + " has had an answer in its last run."));
    } else if (!unread.isEmpty()) {
      needs.add(
          Need.unknown(
              "It does not read " + Words.partitions(unread) + " of " + topic.topic + "."));
    } else if (topic.count < count) {
      needs.add(
          Need.unknown(
              String.format(
                  "It was last heard of before %s grew to %s partitions.", topic.topic, count)));
    }
    return needs;
  }

  private static List<Integer> reading(TopicSnapshot topic, Reading how) {
    return topic.partitions.stream()
        .filter(each -> each.reading == how)
        .map(each -> each.partition)
        .collect(toList());
  }

  private static List<Integer> those(
      List<Integer> numbers, TopicAccount account, Predicate<PartitionAccount> holds) {
    Map<Integer, PartitionAccount> partitions = account.partitions();
    return numbers.stream()
        .filter(number -> partitions.containsKey(number) && holds.test(partitions.get(number)))
        .collect(toList());
  }
}
