package dev.rollcall.core;

import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Reason;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.Detour;
import dev.rollcall.model.Detours;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** A fact about one reader, as a plain value. {@code ReaderEvents} has what each one does. */
public interface ReaderEvent {

  // Its life

  /** It exists. Its siblings count on it from now on. */
  @Value
  class Joined implements ReaderEvent {
    Fetcher fetcher;
  }

  /** It has shown that it reads, and does not just look up offsets. Checks begin. */
  @Value
  class BeganReading implements ReaderEvent {}

  /** The job waits for a whole new check. */
  @Value
  class CheckAgain implements ReaderEvent {}

  /** The job has waited for as long as it may. */
  @Value
  class WaitTimedOut implements ReaderEvent {}

  /** The job goes on, whatever is still undecided. */
  @Value
  class WentOn implements ReaderEvent {}

  /** Something about the reader keeps the agent from its work for good. */
  @Value
  class Hindered implements ReaderEvent {
    Finding finding;
  }

  /** The JVM is shutting down, and may halt before the reader is closed. */
  @Value
  class JvmEnding implements ReaderEvent {}

  /** What was found keeps standing: a job that ends has not thereby been mended. */
  @Value
  class Closed implements ReaderEvent {}

  // What it holds

  /** It names these topics. */
  @Value
  class Subscribed implements ReaderEvent {
    Collection<String> topics;
  }

  /** It got these partitions. The sizes are those that its own client then knew the topics by. */
  @Value
  class Assigned implements ReaderEvent {
    Collection<Partition> gained;
    Map<String, Integer> topicSizes;
  }

  /**
   * The job has given offsets for these and left them out of its list, which Spark fails on. In
   * {@code repair} mode they have been assigned as the job's own.
   */
  @Value
  class Unlisted implements ReaderEvent {
    Collection<Partition> partitions;
  }

  /** It goes on reading these from an earlier subscription. */
  @Value
  class Inherited implements ReaderEvent {
    Collection<Partition> partitions;
  }

  /** An earlier run added these partitions, and it goes on with them from its checkpoint. */
  @Value
  class Resumed implements ReaderEvent {
    Map<Partition, Long> offsets;
  }

  /** It has these no longer. */
  @Value
  class Revoked implements ReaderEvent {
    Collection<Partition> partitions;
  }

  /** The job now assigns these added partitions itself. It stood at these positions in them. */
  @Value
  class TakenOver implements ReaderEvent {
    Collection<Partition> partitions;
    Map<Partition, Long> positions;
  }

  /** While it takes partitions over, the job has sent its others back too. */
  @Value
  class Rewound implements ReaderEvent {}

  /** The job did not go along with these added partitions, and has them no longer. */
  @Value
  class Refused implements ReaderEvent {
    Collection<Partition> partitions;
    Reason why;
  }

  /** For a dry run: the job that was recorded had this obstacle to added partitions. */
  @Value
  class RefusedEarlier implements ReaderEvent {
    String topic;
    Reason why;
  }

  /** All the added partitions that the job has paused while it reads on, and if for long. */
  @Value
  class Paused implements ReaderEvent {
    Map<Partition, Boolean> forLong;
  }

  // Where it starts

  /** The job has made its choices, offsets or {@link SeekTarget}s, and is about to read. */
  @Value
  class Opened implements ReaderEvent {
    Map<Partition, Long> choices;
  }

  /** The job has thrown its first poll away, and chooses its starts only now. */
  @Value
  class Reopened implements ReaderEvent {
    Collection<Partition> partitions;
  }

  /** The job has moved a partition that it was already reading. */
  @Value
  class Sought implements ReaderEvent {
    Partition partition;
  }

  /** The job's listener has committed, or has read a position that it may store. */
  @Value
  class StoredWhileOpening implements ReaderEvent {}

  /** The job commits offsets. It is told once. */
  @Value
  class Commits implements ReaderEvent {}

  /** Its starts are not the job's own: Spark took them from {@code auto.offset.reset}. */
  @Value
  class StartsByReset implements ReaderEvent {}

  /** The job is about to read these, and waits until they are judged. */
  @Value
  class RangesGiven implements ReaderEvent {
    Map<Partition, OffsetRange> ranges;
  }

  /** The job has gone on with them. How far it gets is not seen. */
  @Value
  class RangesTaken implements ReaderEvent {}

  /** It names no further ranges. */
  @Value
  class RangesComplete implements ReaderEvent {}

  // How far it has come

  /** The first records that these partitions have returned. */
  @Value
  class FirstRecords implements ReaderEvent {
    Map<Partition, Long> offsets;
  }

  /** The next offsets that it will read. */
  @Value
  class Positioned implements ReaderEvent {
    Map<Partition, Long> positions;
  }

  /** A consumer is done with these offsets. */
  @Value
  class Consumed implements ReaderEvent {
    Map<Partition, List<ConsumedRange>> ranges;
  }

  /** The client may have said that the records at these offsets are too large. */
  @Value
  class PollFailed implements ReaderEvent {
    Map<Partition, Long> tooLarge;
  }

  /** A batch is about to be handed to the executors. */
  @Value
  class BatchSubmitted implements ReaderEvent {
    Map<Partition, OffsetRange> ranges;
  }

  /** Every output of a batch has succeeded. */
  @Value
  class BatchSucceeded implements ReaderEvent {
    Map<Partition, OffsetRange> ranges;

    /** Whether every output saw it, and no batch before it has failed. */
    boolean resumable;

    /** The paced partitions that it read up to their log's end. */
    Set<Partition> atTheirEnd;
  }

  /** A batch has failed, or could not be made. The first time, the job waits for a verdict. */
  @Value
  class BatchFailed implements ReaderEvent {
    Map<Partition, OffsetRange> ranges;
    boolean firstTime;
  }

  /** It is about to pass these offsets without failing, though the log has them no longer. */
  @Value
  class PassesExpired implements ReaderEvent {
    Map<Partition, OffsetRange> gone;
  }

  // Its detours

  /** It wants to take these, and waits until the ledger has them. */
  @Value
  class DetoursPlanned implements ReaderEvent {
    Map<Partition, Detour> detours;
  }

  /** The job has processed these offsets on a detour. */
  @Value
  class Replayed implements ReaderEvent {
    Map<Partition, OffsetRange> ranges;
  }

  /** A consumer has passed these offsets on a detour without a record. */
  @Value
  class JumpedOnDetour implements ReaderEvent {
    Map<Partition, OffsetRange> jumps;
  }

  /** These partitions are back at their live offsets. */
  @Value
  class DetoursEnded implements ReaderEvent {
    Collection<Partition> partitions;
    DetourEnd how;
  }

  // What came of a plan

  /** The job's thread has made these moves. The positions are those that it left. */
  @Value
  class Moved implements ReaderEvent {
    Map<Partition, AssignmentChange> moves;
    Map<Partition, Long> left;
  }

  /** It could not, for this cause. */
  @Value
  class MoveFailed implements ReaderEvent {
    String cause;
  }

  /** The job has an offset for a partition that was about to be added, and has it now. */
  @Value
  class AddedAtJobsOffset implements ReaderEvent {
    Partition partition;
  }

  /** A consumer has got past this offset, with a fetch of this size. */
  @Value
  class FetchedAlone implements ReaderEvent {
    LargeRecord record;

    /** Whether its client had refused the record. */
    boolean wasRefused;
  }

  /** Its fetch size has changed, or can no longer be changed. */
  @Value
  class FetcherChanged implements ReaderEvent {
    Fetcher fetcher;
  }

  /** The adapter has something to say of a change that it made. */
  @Value
  class Noticed implements ReaderEvent {
    Finding finding;
  }

  // Answers to its requests

  /** What a search for records above the fetch size found, or why it failed. */
  @Value
  class LargeRecordsFound implements ReaderEvent {
    List<LargeRecord> records;
    @Nullable String failure;
  }

  /** It lacks the partitions that could not be looked into. */
  @Value
  class LogsSampled implements ReaderEvent {
    String topic;
    Map<Partition, LogSample> samples;
  }

  /** It lacks the partitions for which the cluster cannot tell. */
  @Value
  class FoundByTime implements ReaderEvent {
    Request.FindByTime search;
    Map<Partition, Long> offsets;
  }

  /** What the ledger has on the topic. */
  @Value
  class LedgerLoaded implements ReaderEvent {
    String topic;
    LedgerResponse response;
  }

  /** The write has ended, well if there is no failure. */
  @Value
  class LedgerWritten implements ReaderEvent {
    String topic;
    @Nullable String failure;
  }

  /** A write has put these detours into the ledger. */
  @Value
  class DetoursWritten implements ReaderEvent {
    String topic;
    Map<Integer, Detours> detours;
  }
}
