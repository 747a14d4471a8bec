package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.TopicView;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import lombok.Setter;
import org.jspecify.annotations.Nullable;

/** What a job supplies for one topic, and what is known around it. */
@RequiredArgsConstructor
public final class TopicAssignment {
  final String topic;
  final ReaderType readerType;
  final int count;

  /** The partitions of the reader and its siblings, added ones included. */
  final Set<Integer> held;

  /** Those of the held partitions that the job lists itself. */
  @Setter Set<Integer> own = Collections.emptySet();

  /** The partitions that were added, in this run or an earlier one, with no setting asking. */
  @Setter Set<Integer> addedByDefault = Collections.emptySet();

  /** What shows that the missing partitions may not be this job's to read. */
  @Setter @Nullable Reason evidence;

  /** The value of {@code rollcall.topics} that would add them, if it is more than the topic. */
  @Setter @Nullable String topicsSetting;

  /** Whether the partitions in question have gaps that the reader does not accept. */
  @Setter boolean gapsWouldFail;

  /** What helps against those gaps, where the reader's connector is known. */
  @Setter @Nullable String gapFix;

  /** Whether {@code rollcall.share} names the topic. */
  @Setter boolean hasShare;

  /** Whether the group's commits could not be read. */
  @Setter boolean commitsUnknown;

  /** Whether the numbers of records are made up, as in a dry run, and so are not to be said. */
  @Setter boolean hidesCounts;

  /** Whether the ledger ends with the driver, though the user has not chosen that. */
  @Setter boolean lacksLastingLedger;

  @Setter int failedStarts;
  @Setter Caller caller = Caller.JOB;

  /** How the job has shown that it does not go along with an added partition. */
  @Setter @Nullable Reason refusal;

  /** The job's own name, where {@link #split} is set. */
  @Setter String job = "";

  /** A share for it and for each job that it seems to split the topic with, by their names. */
  @Setter Map<String, Share> split = Collections.emptyMap();

  /** That of a reader whose partitions, with those of its siblings, are these. */
  public static TopicAssignment of(TopicView topic, int count, Set<Integer> held) {
    return new TopicAssignment(topic.name(), topic.type(), count, held)
        .lacksLastingLedger(topic.spec().lacksLastingLedger(topic.settings()))
        .hidesCounts(topic.spec().isDryRun());
  }
}
