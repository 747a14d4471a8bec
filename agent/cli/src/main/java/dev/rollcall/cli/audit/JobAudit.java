package dev.rollcall.cli.audit;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.rollcall.cli.audit.Need.Answer;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.account.PartitionAccount;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One job's account, and whether it needs the agent. */
@RequiredArgsConstructor
final class JobAudit {
  private static final int MAX_REASONS = 20;
  private static final String NOT_NEEDED =
      "It reads its topics as they are now with no help from the agent. Whether it would cope with"
          + " a change is for plan to say.";

  private final JobStatus status;
  final List<TopicAccount> topics;
  private final List<Need> needs;

  String name() {
    return status.name();
  }

  Answer answer() {
    return needs.isEmpty() ? Answer.NO : needs.get(0).answer;
  }

  /** Those that decide the answer. */
  List<String> reasons() {
    List<String> all =
        needs.stream().filter(need -> need.answer == answer()).map(n -> n.why).collect(toList());
    List<String> shown = all.stream().limit(MAX_REASONS).collect(toList());
    if (all.size() > MAX_REASONS) {
      shown.add("There are " + Words.number(all.size() - MAX_REASONS) + " more reasons.");
    } else if (all.isEmpty()) {
      shown.add(NOT_NEEDED);
    }
    return shown;
  }

  String why() {
    return reasons().stream().collect(joining(" "));
  }

  /** When its newest state was written. What it did after that is in no range. */
  @Nullable Instant asOf() {
    return status.streams().stream()
        .filter(stream -> stream.state() != null)
        .map(StreamStatus::stateTime)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  boolean hasEnded() {
    return status.streams().stream().allMatch(StreamStatus::hasEnded);
  }

  long skipped() {
    return topics.stream()
        .flatMap(topic -> topic.partitions().values().stream())
        .mapToLong(partition -> partition.skipped().size())
        .sum();
  }

  boolean hasLoss() {
    return topics.stream().anyMatch(TopicAccount::hasLoss);
  }

  /** Why offsets may be missing that its ranges do not name as lost. */
  List<String> doubts() {
    Set<String> doubts = new LinkedHashSet<>(status.gaps());
    status.streams().stream()
        .map(JobAudit::whyUnseen)
        .filter(why -> !why.isEmpty())
        .forEach(doubts::add);
    for (TopicAccount topic : topics) {
      TopicRanges open = gapsToLaterBrokerLists(topic);
      topic
          .partitions()
          .forEach((number, each) -> open.put(number, open.of(number).plus(each.unexplained())));
      if (topic.formerTopicHadDoubt()) {
        doubts.add("An earlier topic named " + topic.topic() + " had a gap that nothing explains.");
      }
      if (!open.isEmpty()) {
        doubts.add(
            "Nothing tells whether it processed these offsets of "
                + topic.topic()
                + ": "
                + Words.list(open.phrases())
                + ".");
      }
      if (topic.partitions().values().stream().anyMatch(PartitionAccount::isCut)) {
        doubts.add(topic.topic() + " has too many ranges. The oldest count as unknown.");
      }
    }
    return new ArrayList<>(doubts);
  }

  /** What its ranges do not show. */
  List<String> notes() {
    List<String> notes = doubts();
    for (TopicAccount topic : topics) {
      if (topic.wasRecreated()) {
        notes.add(
            topic.topic()
                + " was re-created. Only the newest topic of that name is shown."
                + (topic.formerTopicHadLoss()
                    ? " An earlier one had offsets that expired or were skipped."
                    : ""));
      }
      topic
          .partitions()
          .forEach(
              (number, each) ->
                  each.cutBackTo()
                      .forEach(
                          end ->
                              notes.add(
                                  "Partition "
                                      + number
                                      + " of "
                                      + topic.topic()
                                      + " was cut back to offset "
                                      + end
                                      + ". What it held from there on is left out.")));
    }
    return notes;
  }

  /** A changed broker list starts a new account. The id shows that the topic is the same. */
  private TopicRanges gapsToLaterBrokerLists(TopicAccount topic) {
    List<TopicAccount> same =
        topics.stream()
            .filter(
                other ->
                    other.slot() == topic.slot()
                        && other.topicId() != null
                        && other.topicId().equals(topic.topicId()))
            .collect(toList());
    TopicRanges gaps = new TopicRanges();
    topic
        .partitions()
        .forEach(
            (number, own) ->
                same.stream()
                    .map(other -> other.partitions().get(number))
                    .filter(other -> other != null && other.reached() > own.reached())
                    .mapToLong(PartitionAccount::firstStart)
                    .min()
                    .ifPresent(
                        next ->
                            gaps.add(
                                number,
                                new OffsetRange(
                                    own.reached(),
                                    own.firstStart() == Long.MAX_VALUE || next == Long.MAX_VALUE
                                        ? 0
                                        : next))));
    return gaps;
  }

  /** Empty for a stream that has an account, or that reads nothing. */
  private static String whyUnseen(StreamStatus stream) {
    StreamSnapshot state = stream.state();
    if (stream.name.equals(AttachMessage.JVM)) {
      return "";
    }
    if (state == null) {
      return stream.name + " has no account.";
    }
    boolean isUnseen =
        Arrays.stream(ReaderType.values())
            .anyMatch(type -> type.name().equals(state.facts.style) && !type.showsProgress());
    return isUnseen ? "Rollcall does not see which offsets " + stream.name + " processes." : "";
  }
}
