package dev.rollcall.boot;

import org.jspecify.annotations.Nullable;

/**
 * Every call that a job's classes make into the agent. A call that returns an object gives the
 * argument or result that the job goes on with, which mostly is the one that it was given.
 */
public interface Hooks {
  ConsumerHooks consumers();

  ShareConsumerHooks shareConsumers();

  CommitHooks commits();

  StreamHooks streams();

  RddHooks rdds();

  QueryHooks queries();

  OffsetReaderHooks offsetReaders();

  FlinkHooks flink();

  SimpleConsumerHooks simpleConsumers();

  HighLevelConsumerHooks highLevelConsumers();

  /** {@code KafkaConsumer}. */
  interface ConsumerHooks {
    void created(Object consumer, Object config);

    @Nullable Object assigning(Object consumer, @Nullable Object partitions);

    void subscribing(Object consumer, @Nullable Object topics);

    @Nullable Object listening(Object consumer, @Nullable Object listener);

    void subscribed(Object consumer, Object topics);

    void unsubscribed(Object consumer);

    void polling(Object consumer, boolean waits);

    Object polled(Object consumer, Object result);

    /** Returns what the job gets: a failure, or a result in its place. */
    Object pollThrew(Object consumer, Object timeout, Throwable failure);

    /** The job is about to commit, or to read a position that it may store. */
    void storing(Object consumer);

    @Nullable Object committing(Object consumer, @Nullable Object offsets);

    void askingByTime(Object consumer, @Nullable Object times);

    void seeking(Object consumer, @Nullable Object partition, long offset);

    /** A seek to an {@code OffsetAndMetadata}. */
    void seekingSomewhere(Object consumer, @Nullable Object partition, @Nullable Object offset);

    void seekingToBeginning(Object consumer, @Nullable Object partitions);

    void seekingToEnd(Object consumer, @Nullable Object partitions);

    @Nullable Object pausing(Object consumer, @Nullable Object partitions);

    @Nullable Object resuming(Object consumer, @Nullable Object partitions);

    void closing(Object consumer);

    void closed(Object consumer);
  }

  /** {@code KafkaShareConsumer}. */
  interface ShareConsumerHooks {
    void polling(Object consumer);

    void closed(Object consumer);
  }

  /** Commits that pass no call on the consumer. */
  interface CommitHooks {
    @Nullable Object consumed(Object subscriptions, @Nullable Object offsets);

    @Nullable Object inTransaction(@Nullable Object group, @Nullable Object offsets);
  }

  /** Spark Streaming. */
  interface StreamHooks {
    void created(Object stream);

    void starting(Object scheduler);

    void streamStarting(Object stream);

    void computing(Object stream);

    Object clamping(Object stream, Object ends);

    void computed(Object stream, @Nullable Object batch);

    Object committing(Object stream, Object ranges);

    void checkpointing(Object stream, Object data);

    Object describing(Object info);

    void submitting(Object scheduler, Object jobSet);

    void outputEnded(Object job);

    void erring(Object scheduler, @Nullable Object message);

    void stopped(Object scheduler);
  }

  /** {@code KafkaUtils.createRDD}. */
  interface RddHooks {
    @Nullable Object reading(
        @Nullable Object context, @Nullable Object settings, @Nullable Object ranges);

    @Nullable Object fetchingWith(
        @Nullable Object context, @Nullable Object settings, @Nullable Object ranges);
  }

  /** Structured Streaming's sources. An end is null where Spark has found no partition at all. */
  interface QueryHooks {
    void initialOffsetsWereAsked(Object source);

    void triggerBegins(Object source, @Nullable Object start);

    @Nullable Object triggerEnds(Object source, @Nullable Object end);

    Object batchBegins(Object source, Object start, Object end);

    void rangeWasSet(Object source, @Nullable Object end);

    void olderTriggerBegins(Object source);

    @Nullable Object olderTriggerEnds(Object source, @Nullable Object end);

    @Nullable Object olderTriggerEndsInOption(Object source, @Nullable Object end);

    Object olderBatchBegins(Object source, Object start, Object end);

    /** Returns what to run once the batch is made. */
    @Nullable Runnable lendSettings(Object source);

    void failed(Object source, Throwable failure);

    void stopped(Object source);
  }

  /** Queries without micro-batches, which show only in their offset reader. */
  interface OffsetReaderHooks {
    void askedForEnds(Object offsetReader);

    void askedForRanges(Object offsetReader);

    void closed(Object offsetReader);
  }

  /** Flink's sources. */
  interface FlinkHooks {
    void consumerRuns(Object source);

    void listed(Object enumerator, @Nullable Object partitions);

    void splitsMade(Object enumerator);

    void closing(Object source);
  }

  /** {@code SimpleConsumer}. */
  interface SimpleConsumerHooks {
    void fetching(Object consumer, @Nullable Object request);
  }

  /** {@code ZookeeperConsumerConnector}. */
  interface HighLevelConsumerHooks {
    void consuming(Object connector, @Nullable Object threadsByTopic);

    void filtering(Object connector, @Nullable Object filter);

    void shutDown(Object connector);
  }
}
