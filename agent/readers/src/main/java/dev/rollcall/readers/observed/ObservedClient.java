package dev.rollcall.readers.observed;

import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The Kafka client of a reader that is never changed. It makes that reader known to the core. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ObservedClient {
  private final Readers readers;
  private final Fetcher.Kind kind;
  private final KafkaSettings kafka;
  private final JobClient client;
  private final boolean isOld;
  private final @Nullable ClassLoader loader;
  private @Nullable Pattern pattern;

  public static ObservedClient java(Readers readers, Class<?> consumerClass, Map<?, ?> settings) {
    KafkaSettings kafka = new KafkaSettings(settings);
    JobClient client = JobClient.consumer(consumerClass, kafka.asMap());
    return new ObservedClient(
        readers,
        Fetcher.Kind.KAFKA_CONSUMER,
        kafka,
        client,
        client.isOld(),
        consumerClass.getClassLoader());
  }

  public static ObservedClient scala(
      Readers readers, Fetcher.Kind kind, boolean isOld, Object consumer, Map<?, ?> settings) {
    KafkaSettings kafka = new KafkaSettings(settings);
    return new ObservedClient(
        readers,
        kind,
        kafka,
        JobClient.scala(kafka.asMap()),
        isOld,
        consumer.getClass().getClassLoader());
  }

  /** For a reader whose settings are out of reach. It names no topic, so nothing is looked up. */
  public static ObservedClient unknown(Readers readers, Object reader) {
    return scala(readers, Fetcher.Kind.KAFKA_CONSUMER, true, reader, Collections.emptyMap());
  }

  /** The facts about a reader that reads these topics, in a way that is not judged. */
  public static List<ReaderEvent> unjudged(Collection<String> topics, Finding why) {
    return Arrays.asList(new Subscribed(topics), new Hindered(why));
  }

  public ObservedClient matching(Pattern topics) {
    pattern = topics;
    return this;
  }

  /** Equal for clients that would get the same findings about a topic's size. */
  public Object key() {
    return Arrays.asList(client.sharingKey(), fetcher().fetchSize());
  }

  /** With no JVM named, since it is not known how many partitions this one fetches. */
  public Fetcher fetcher() {
    kafka.forbidRaise();
    return kafka.fetcher(kind, isOld, 0, null);
  }

  /** Begins the checks of a stream with a name such as {@code flink-1}. */
  public ReaderHandle open(
      ReaderType readerType, String name, BooleanSupplier gone, List<ReaderEvent> facts) {
    String job = readers.jobName(Readers.mainClass(), kafka.group());
    ReaderSpec spec =
        new ReaderSpec(readerType, client.clusterName(), client.sharingKey(), job, kafka);
    ReaderHandle handle = readers.open(spec.matching(pattern), fetcher(), client::connect, gone);
    handle.tell(facts.toArray(new ReaderEvent[0]));
    handle.begin(new Origin(job, readers.nextName(name), loader));
    return handle;
  }
}
