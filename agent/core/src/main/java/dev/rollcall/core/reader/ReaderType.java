package dev.rollcall.core.reader;

import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** What a kind of reader does and allows. Decisions ask for these capabilities, never the kind. */
@Getter
@RequiredArgsConstructor
public enum ReaderType {
  /** A 0-8 direct stream, or a 0-10 one with {@code Assign}. */
  SPARK_ASSIGN(false, true, true),
  SPARK_SUBSCRIBE(true, true, true),
  PLAIN_ASSIGN(false, false, true),
  PLAIN_SUBSCRIBE(true, false, true),
  /** A {@code createStream} receiver. Its consumer runs on an executor, out of reach. */
  RECEIVER(true, false, false),
  /** Structured Streaming's {@code assign}. */
  QUERY_ASSIGN(false, true, true),
  /** Its {@code subscribe} and {@code subscribePattern}. */
  QUERY_SUBSCRIBE(true, true, true),
  /** A continuous query's {@code assign}, or a consumer strategy of the job's own making. */
  FIXED(false, false, false),
  /** The ranges that a job gives to {@code KafkaUtils.createRDD}. */
  RANGES(false, false, false),
  /** {@code FlinkKafkaConsumer} with its partition discovery off. */
  FLINK_CONSUMER(false, false, false),
  /** Flink's {@code KafkaSource} with its partition discovery off. */
  FLINK_SOURCE(false, false, false),
  /** One that looks for new partitions, and reads them from their start. */
  DISCOVERING(false, false, false),
  /** One whose partitions are not seen. */
  UNJUDGED(false, false, false);

  /** Whether a consumer group hands it every partition. */
  private final boolean subscribes;

  /** Whether it reports each batch's offsets and outcome, and so can be paced and resumed. */
  private final boolean readsInBatches;

  /** Whether the agent can add or move its partitions. */
  private final boolean isChangeable;

  /**
   * Whether an added partition enters a checkpoint that the job's own list then no longer fits.
   * Such a reader is widened only where a setting asks for it.
   */
  public boolean checkpointsAdded() {
    return this == QUERY_ASSIGN;
  }

  /** Whether its store may drop an added partition, which then goes on from the ledger. */
  public boolean resumesFromLedger() {
    return this == SPARK_ASSIGN;
  }

  /** Whether the agent can keep it from partitions that lie outside its share. */
  public boolean canBeNarrowed() {
    return this == SPARK_ASSIGN || this == PLAIN_ASSIGN;
  }

  /** Whether the agent can send it on a detour. */
  public boolean takesDetours() {
    return this == SPARK_ASSIGN || this == SPARK_SUBSCRIBE || this == PLAIN_ASSIGN;
  }

  /** Whether it is known to find new partitions by itself, though it is not seen to. */
  public boolean discovers() {
    return this == DISCOVERING;
  }

  /**
   * Whether its partitions are compared with its topics'. If not, only its fetch size is judged.
   */
  public boolean isJudged() {
    return this != DISCOVERING && this != UNJUDGED;
  }

  /** Whether the job names the offsets to read from and until, and then may end. */
  public boolean readsRanges() {
    return this == RANGES;
  }

  /** Whether it is seen which offsets it goes through, so that it has an account. */
  public boolean showsProgress() {
    return isChangeable || readsRanges();
  }

  /** Whether its partitions and positions show only in its group's commits. */
  public boolean hidesAssignment() {
    return subscribes && !isChangeable;
  }

  /** Whether it can be told where it starts a partition. */
  public boolean showsStarts() {
    return subscribes || isChangeable;
  }
}
