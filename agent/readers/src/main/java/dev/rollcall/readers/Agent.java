package dev.rollcall.readers;

import dev.rollcall.boot.Bridge;
import dev.rollcall.boot.Engine;
import dev.rollcall.boot.Launcher;
import dev.rollcall.boot.Target;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Words;
import dev.rollcall.readers.consumer.CommitAdvice;
import dev.rollcall.readers.consumer.CommitFilter;
import dev.rollcall.readers.consumer.Consumers;
import dev.rollcall.readers.consumer.KafkaConsumerAdvice;
import dev.rollcall.readers.flink.FlinkAdvice;
import dev.rollcall.readers.flink.FlinkSources;
import dev.rollcall.readers.observed.Frameworks;
import dev.rollcall.readers.observed.ShareConsumerAdvice;
import dev.rollcall.readers.observed.ShareConsumers;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.SystemThreads;
import dev.rollcall.readers.scalaconsumer.HighLevelConsumers;
import dev.rollcall.readers.scalaconsumer.ScalaConsumerAdvice;
import dev.rollcall.readers.scalaconsumer.SimpleConsumers;
import dev.rollcall.readers.sinks.BackgroundSinks;
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.readers.sinks.LogSink;
import dev.rollcall.readers.sinks.Sinks;
import dev.rollcall.readers.spark.query.OffsetReaderAdvice;
import dev.rollcall.readers.spark.query.QuerySourceAdvice;
import dev.rollcall.readers.spark.query.StructuredQueries;
import dev.rollcall.readers.spark.query.UnbatchedQueries;
import dev.rollcall.readers.spark.rdd.CreateRddAdvice;
import dev.rollcall.readers.spark.rdd.RangeJobs;
import dev.rollcall.readers.spark.streaming.DirectStreamAdvice;
import dev.rollcall.readers.spark.streaming.SchedulerAdvice;
import dev.rollcall.readers.spark.streaming.SparkStreams;
import dev.rollcall.readers.weaving.Hook;
import dev.rollcall.readers.weaving.Weaver;
import dev.rollcall.store.ledger.Ledgers;
import java.util.List;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Wires the agent together, and weaves the classes that the name filter picks. */
public final class Agent implements Engine {
  private final FindingSinks sinks = new BackgroundSinks();
  private final Readers readers =
      new Readers(
          Launcher::settings,
          sinks,
          new SystemThreads(),
          (place, timeout) -> Ledgers.open(place, timeout, Launcher.settings()));
  private final Frameworks frameworks = new Frameworks(readers);
  @Getter private final Consumers consumers = new Consumers(readers, frameworks);
  @Getter private final ShareConsumers shareConsumers = new ShareConsumers(readers);
  @Getter private final CommitFilter commits = consumers.commits;
  @Getter private final SparkStreams streams = new SparkStreams(readers);
  @Getter private final RangeJobs rdds = new RangeJobs(readers);
  @Getter private final StructuredQueries queries = new StructuredQueries(readers);
  @Getter private final UnbatchedQueries offsetReaders = queries.unbatched;
  @Getter private final FlinkSources flink = new FlinkSources(readers, frameworks);
  @Getter private final SimpleConsumers simpleConsumers = new SimpleConsumers(readers);
  @Getter private final HighLevelConsumers highLevelConsumers = new HighLevelConsumers(readers);

  public Agent() {
    sinks.add(new LogSink());
    Sinks.standard(Launcher::settings).forEach(sinks::add);
  }

  /** The one list of all hooks. */
  static List<Hook> hooksOf(Target target) {
    switch (target) {
      case KAFKA_CONSUMER:
        return KafkaConsumerAdvice.hooks();

      case SHARE_CONSUMER:
        return ShareConsumerAdvice.hooks();
      case SUBSCRIPTION_STATE:
        return CommitAdvice.ofSubscriptionState();
      case KAFKA_PRODUCER:
        return CommitAdvice.ofProducer();
      case DIRECT_STREAM_08:
        return DirectStreamAdvice.hooks();
      case DIRECT_STREAM_010:
        return DirectStreamAdvice.hooksWithCommits();
      case CHECKPOINT_DATA:
        return DirectStreamAdvice.ofCheckpointData();
      case KAFKA_UTILS_08:
      case KAFKA_UTILS_010:
        return CreateRddAdvice.hooks();
      case FLINK_CONSUMER:
        return FlinkAdvice.ofConsumer();
      case FLINK_ENUMERATOR:
        return FlinkAdvice.ofEnumerator();
      case SIMPLE_CONSUMER:
        return ScalaConsumerAdvice.ofSimple();
      case HIGH_LEVEL_CONSUMER:
        return ScalaConsumerAdvice.ofHighLevel();
      case JOB_SCHEDULER:
        return SchedulerAdvice.ofJobScheduler();
      case OUTPUT_JOB:
        return SchedulerAdvice.ofJob();
      case INPUT_INFO_TRACKER:
        return SchedulerAdvice.ofInputInfoTracker();
      case QUERY_SOURCE:
        return QuerySourceAdvice.ofOlderSource();
      case QUERY_READER:
        return QuerySourceAdvice.ofReader();
      case QUERY_STREAM:
        return QuerySourceAdvice.ofStream();
      case OFFSET_READER:
        return OffsetReaderAdvice.ofOriginal();
      case OFFSET_READER_ADMIN:
      case OFFSET_READER_CONSUMER:
        return OffsetReaderAdvice.ofSuccessor();
    }
    throw new IllegalArgumentException("no hooks for " + target);
  }

  @Override
  public byte @Nullable [] weave(
      Target target, @Nullable ClassLoader loader, String name, byte[] bytes) {
    if (!seesBridge(loader)) {
      leftAlone(name, "its class loader does not see the agent's jar, or has a copy of its own");
      return null;
    }
    try {
      return new Weaver(name, bytes).weave(hooksOf(target));
    } catch (NoSuchMethodException unexpected) {
      leftAlone(name, String.valueOf(unexpected.getMessage()));
    } catch (RuntimeException | LinkageError unreadable) {
      leftAlone(name, Words.cause(unreadable));
    }
    return null;
  }

  @Override
  public void failedIn(String hookedMethod, Throwable failure) {
    readers.failedIn(hookedMethod, failure);
  }

  @Override
  public void attached(@Nullable String replyTo, boolean asksForReplay) {
    FindingSink reply = replyTo == null ? null : Sinks.attachReply(replyTo, asksForReplay);
    readers.checkAgain(reply);
  }

  @Override
  public void leftAlone(String className, String why) {
    readers.leftAlone(className, why);
  }

  /** A hook in a class that cannot link to the bridge would throw in the job. */
  private static boolean seesBridge(@Nullable ClassLoader loader) {
    try {
      return Class.forName(Bridge.class.getName(), false, loader) == Bridge.class;
    } catch (ClassNotFoundException | LinkageError hidden) {
      return false;
    }
  }
}
