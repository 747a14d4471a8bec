package dev.rollcall.cli.audit;

import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.AgentNeed;
import dev.rollcall.model.snapshot.AgentNeed.Cause;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import lombok.EqualsAndHashCode;
import lombok.RequiredArgsConstructor;

/** One reason why a job needs the agent, or may, with what ends it. */
@EqualsAndHashCode
@RequiredArgsConstructor
final class Need {
  /** The weightiest first. */
  enum Answer {
    YES,
    UNKNOWN,
    NO;

    String keyword() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final String RESTART = " Restart it once with the agent, and audit again.";

  final Answer answer;
  final String why;

  static Need unknown(String why) {
    return new Need(Answer.UNKNOWN, why);
  }

  static Need of(String topic, AgentNeed record) {
    return Arrays.stream(Cause.values())
        .filter(cause -> cause.name().equals(record.cause))
        .map(cause -> of(cause, topic, record.partitions, record.detail))
        .findAny()
        .orElse(
            unknown("A later release of Rollcall noted " + record.cause + " for " + topic + "."));
  }

  static Need of(Cause cause, String topic, Collection<Integer> partitions, String detail) {
    String text =
        words(cause)
            .replace("{topic}", topic)
            .replace("{which}", Words.partitions(partitions) + " of " + topic)
            .replace("{detail}", detail);
    return new Need(cause.isCertain ? Answer.YES : Answer.UNKNOWN, text);
  }

  private static String words(Cause cause) {
    switch (cause) {
      case FIXED_LIST:
        return "Its own list lacks {which}. Extend the list.";
      case ASSIGN_OPTION:
        return "Its assign option lacks {which}. Before the agent is removed, set it to {detail}.";
      case DROPPED:
        return "It has started without {which} again, so only the agent brings them. Extend its"
            + " list, or stop it and insert the rows that check --complete prints from the ledger.";
      case NARROWED:
        return "Only rollcall.share keeps it from reading {which}. Take them out of its list or"
            + " store, and start it without its checkpoint if it has one.";
      case FETCH_RAISED:
        return "Its own fetch size is too small for {topic}. Set {detail} in its Kafka settings, if its heap and the brokers' fetch.max.bytes allow that for all its partitions.";
      case ONLY_REPORTED:
        return "It misses {which}, which the agent would add. Set -Drollcall.mode=repair.";
      case NEWLY_STARTED:
        return "The agent started {which}, and no start has shown yet that the job keeps them."
            + RESTART;
      case UNCOMMITTED:
        return "Its group has no commit for {which} yet, so a start without the agent may skip to"
            + " their end. Wait for a commit.";
      case IN_CHECKPOINT:
        return "Its checkpoint holds {which} and recovers without the agent, but its own list or"
            + " store may lack them. Start it once with the agent and without the checkpoint.";
      case MOVED_UP:
        return "The agent moved its start up in {which}, and its store may still hold the old"
            + " offsets."
            + RESTART;
      case BACKLOG:
        return "The agent paces the backlog of {which}, which would else come as one batch. Wait"
            + " for CAUGHT_UP.";
      case DETOUR:
        return "After a replay, its store may hold an earlier offset for {which}. Wait until it has stored live records there.";
      case UNDECIDED:
        return "The agent was about to start {which}.";
    }
    throw new AssertionError(cause);
  }
}
