package dev.rollcall.readers.observed;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Speaks for the consumers that a framework drives. Spark's are left out, since its streams are
 * judged on the driver. A reader outlasts its consumers a little, as some frameworks renew them.
 */
@RequiredArgsConstructor
public final class Frameworks {
  private static final Pattern PACKAGE =
      Pattern.compile("(?<=\\bapache\\.)(spark|flink|beam|kafka\\.(streams|connect))(?=\\.)");

  private final Readers readers;

  private final SharedReaders shared = new SharedReaders();
  private volatile boolean sawFlinkSource;

  /** Flink's own consumers in this JVM are accounted for from now on. */
  public void flinkSourceSeen() {
    sawFlinkSource = true;
  }

  /**
   * A framework has begun to use this {@code KafkaConsumer}.
   *
   * @param config null if the consumer is older than the agent
   * @param wanted its topics or partitions, or a pattern
   */
  public void seen(Object consumer, @Nullable Object config, @Nullable Object wanted) {
    String framework = Stacks.find(PACKAGE);
    if (framework == null || framework.equals("spark") || readers.settings().mode() == Mode.OFF) {
      return;
    }
    if (framework.equals("flink")) {
      if (!sawFlinkSource) {
        tell(
            consumer,
            ReaderFindings.notChecked(
                "Flink reads here for a source that Rollcall has not seen start.",
                "Start the job manager and the task managers with the agent."));
      }
      return;
    }
    String why = nameOf(framework) + " shares out this consumer's partitions";
    Set<String> topics = topicsIn(wanted);
    if (config != null && !topics.isEmpty()) {
      checkSize(consumer, config, topics, ReaderFindings.onlySize(why));
    } else if (config == null || !(wanted instanceof Collection)) {
      tell(consumer, ReaderFindings.notChecked(why + ", and Rollcall does not judge it.", ""));
    }
  }

  private void checkSize(Object consumer, Object config, Set<String> topics, Finding why) {
    Class<?> type = Reflect.ancestor(consumer.getClass(), ".clients.consumer.KafkaConsumer");
    ObservedClient client =
        ObservedClient.java(
            readers, Objects.requireNonNull(type), (Map<?, ?>) Reflect.call(config, "originals"));
    open(consumer, client, topics, why);
  }

  private void tell(Object consumer, Finding why) {
    open(consumer, ObservedClient.unknown(readers, consumer), Collections.emptySet(), why);
  }

  private void open(Object consumer, ObservedClient client, Set<String> topics, Finding why) {
    shared.join(
        consumer,
        Arrays.asList(why.message(), client.key(), topics),
        gone ->
            client.open(
                ReaderType.UNJUDGED, "consumer", gone, ObservedClient.unjudged(topics, why)));
  }

  private static Set<String> topicsIn(@Nullable Object wanted) {
    Set<String> topics = new TreeSet<>();
    if (wanted instanceof Collection) {
      for (Object each : (Collection<?>) wanted) {
        topics.add(each instanceof String ? (String) each : TopicPartitions.read(each).topic());
      }
    }
    return topics;
  }

  private static String nameOf(String framework) {
    if (framework.equals("beam")) {
      return "Beam";
    }
    return framework.endsWith("streams") ? "Kafka Streams" : "Kafka Connect";
  }
}
