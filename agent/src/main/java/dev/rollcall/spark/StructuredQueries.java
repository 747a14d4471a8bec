package dev.rollcall.spark;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.Style;
import dev.rollcall.settings.Mode;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.Reader;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Traits;
import dev.rollcall.watch.Watches;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/** Reports on Structured Streaming's {@code assign}. A query is never changed. */
public final class StructuredQueries {
  private final Watches watches;
  private final Map<Object, Optional<StreamWatch>> byOffsetReader =
      Collections.synchronizedMap(new WeakHashMap<>());

  public StructuredQueries(Watches watches) {
    this.watches = watches;
  }

  /** A streaming query asks for the newest offsets before each batch; a batch query never does. */
  public void triggered(Object offsetReader) {
    if (watches.settings().mode() == Mode.OFF
        || byOffsetReader.putIfAbsent(offsetReader, Optional.empty()) != null) {
      return;
    }
    Object strategy = Reflect.get(offsetReader, "consumerStrategy");
    if (strategy.getClass().getName().endsWith(".AssignStrategy")) {
      StreamWatch watch = open(offsetReader, strategy);
      byOffsetReader.put(offsetReader, Optional.of(watch));
      watches.begin(watch);
      watch.await();
      watch.enforce();
    }
  }

  public void closed(Object offsetReader) {
    Optional<StreamWatch> watch = byOffsetReader.remove(offsetReader);
    if (watch != null) {
      watch.ifPresent(open -> open.close(watches.deadline()));
    }
  }

  private StreamWatch open(Object offsetReader, Object strategy) {
    ClassLoader loader = offsetReader.getClass().getClassLoader();
    KafkaSettings settings =
        Strategy.withToken(strategy, Reflect.get(offsetReader, "driverKafkaParams"));
    Class<?> face = Reflect.returnType(strategy, "createConsumer");
    JobClient client = JobClient.consumer(Direct010Input.implementationOf(face), settings.asMap());
    Class<?> sparkContext = Reflect.load(loader, "org.apache.spark.SparkContext");
    SparkFacts facts = new SparkFacts(Reflect.callStatic(sparkContext, "getOrCreate"));
    Holdings holdings = new Holdings();
    holdings.assign(TopicPartitions.readAll(Reflect.get(strategy, "partitions")));
    settings.forbidRaise();
    Fetcher fetcher =
        settings.fetcher(Fetcher.Kind.KAFKA_CONSUMER, client.isOld(), 0, facts.workers);
    return watches.open(
        watches.origin(facts.appName, null, watches.nextName("query"), loader),
        new Traits(Style.FIXED, client, settings),
        holdings,
        new Query(offsetReader, fetcher));
  }

  private static final class Query implements Reader {
    private final WeakReference<Object> offsetReader;
    private final Fetcher fetcher;

    Query(Object offsetReader, Fetcher fetcher) {
      this.offsetReader = new WeakReference<>(offsetReader);
      this.fetcher = fetcher;
    }

    @Override
    public Map<Partition, Long> positions() {
      return Collections.emptyMap();
    }

    @Override
    public Fetcher fetcher() {
      return fetcher;
    }

    @Override
    public boolean isGone() {
      return offsetReader.get() == null;
    }
  }
}
