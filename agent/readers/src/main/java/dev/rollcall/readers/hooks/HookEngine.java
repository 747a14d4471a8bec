package dev.rollcall.readers.hooks;

import dev.rollcall.boot.Bridge;
import dev.rollcall.boot.Engine;
import dev.rollcall.boot.Launcher;
import dev.rollcall.boot.StrictFailure;
import dev.rollcall.boot.Target;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Words;
import dev.rollcall.readers.consumer.Consumers;
import dev.rollcall.readers.observed.FlinkSources;
import dev.rollcall.readers.observed.HighLevelConsumers;
import dev.rollcall.readers.observed.SimpleConsumers;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.SystemThreads;
import dev.rollcall.readers.sinks.FindingSinks;
import dev.rollcall.readers.sinks.LogSink;
import dev.rollcall.readers.sinks.Sinks;
import dev.rollcall.readers.spark.query.StructuredQueries;
import dev.rollcall.readers.spark.rdd.RangeJobs;
import dev.rollcall.readers.spark.streaming.SparkStreams;
import dev.rollcall.store.ledger.Ledgers;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Wires the agent together, weaves the classes that the name filter picks, and runs hooks. */
public final class HookEngine implements Engine {
  private final FindingSinks sinks = new FindingSinks();
  private final Readers readers =
      new Readers(Launcher::settings, sinks, new SystemThreads(), Ledgers::open);
  private final FlinkSources flink = new FlinkSources(readers);
  private final RangeJobs rangeJobs = new RangeJobs(readers);
  private final Consumers consumers = new Consumers(readers);
  private final SparkStreams streams = new SparkStreams(readers);
  private final StructuredQueries queries = new StructuredQueries(readers);
  private final List<Hook> hooks = new CopyOnWriteArrayList<>();
  private final Map<Target, Map<Hook, Integer>> idsByTarget = new EnumMap<>(Target.class);

  public HookEngine() {
    sinks.add(new LogSink());
    Sinks.standard(Launcher::settings).forEach(sinks::add);
  }

  /** The one list of all hooks. */
  private List<Hook> hooksOf(Target target) {
    switch (target) {
      case KAFKA_CONSUMER:
        return KafkaConsumerHooks.of(consumers);

      case SUBSCRIPTION_STATE:
        return SubscriptionStateHooks.of(consumers.commits);
      case KAFKA_PRODUCER:
        return KafkaProducerHooks.of(consumers.commits);
      case DIRECT_STREAM_08:
      case DIRECT_STREAM_010:
        return DirectStreamHooks.of(streams);
      case KAFKA_UTILS_08:
      case KAFKA_UTILS_010:
        return CreateRddHooks.of(rangeJobs);
      case FLINK_CONSUMER:
        return FlinkHooks.ofConsumer(flink);
      case FLINK_ENUMERATOR:
        return FlinkHooks.ofEnumerator(flink);
      case SIMPLE_CONSUMER:
        return ScalaConsumerHooks.ofSimple(new SimpleConsumers(readers));
      case HIGH_LEVEL_CONSUMER:
        return ScalaConsumerHooks.ofHighLevel(new HighLevelConsumers(readers));
      case JOB_SCHEDULER:
        return JobSchedulerHooks.of(streams);
      case OUTPUT_JOB:
        return OutputJobHooks.of(streams);
      case INPUT_INFO_TRACKER:
        return InputInfoHooks.of(streams);
      case QUERY_SOURCE:
        return new QuerySourceHooks(queries).ofOlderSource();
      case QUERY_READER:
        return new QuerySourceHooks(queries).ofReader();
      case QUERY_STREAM:
        return new QuerySourceHooks(queries).ofStream();
      case OFFSET_READER:
        return OffsetReaderHooks.of(queries.unbatched);
      case OFFSET_READER_ADMIN:
      case OFFSET_READER_CONSUMER:
        return OffsetReaderHooks.ofSuccessor(queries.unbatched);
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
      return Weaver.weave(bytes, idsOf(target));
    } catch (NoSuchMethodException unexpected) {
      leftAlone(name, String.valueOf(unexpected.getMessage()));
    } catch (RuntimeException unreadable) {
      leftAlone(name, Words.cause(unreadable));
    }
    return null;
  }

  @Override
  public @Nullable Object fire(int id, Object self, @Nullable Object argument, long number) {
    Hook hook = hooks.get(id);
    try {
      return hook.handler.handle(self, argument, number);
    } catch (StrictFailure onPurpose) {
      throw onPurpose;
    } catch (RuntimeException | LinkageError failure) {
      readers.failedIn(self.getClass().getName() + "." + hook.method, failure);
      return argument;
    }
  }

  @Override
  public void attached(@Nullable String replyTo) {
    FindingSink reply = replyTo == null ? null : Sinks.attachReply(replyTo);
    readers.checkAgain(reply);
  }

  @Override
  public void leftAlone(String className, String why) {
    readers.leftAlone(className, why);
  }

  private synchronized Map<Hook, Integer> idsOf(Target target) {
    Map<Hook, Integer> ids = idsByTarget.get(target);
    if (ids == null) {
      ids = new LinkedHashMap<>();
      for (Hook hook : hooksOf(target)) {
        ids.put(hook, hooks.size());
        hooks.add(hook);
      }
      idsByTarget.put(target, ids);
    }
    return ids;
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
