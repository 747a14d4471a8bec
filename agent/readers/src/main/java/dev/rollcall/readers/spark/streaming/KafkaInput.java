package dev.rollcall.readers.spark.streaming;

import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of Spark Streaming's Kafka input streams. */
abstract class KafkaInput {
  final Object stream;
  final SparkApp app;
  final int id;
  final KafkaSettings kafka;
  private @Nullable ReaderHandle handle;

  KafkaInput(Object stream, SparkApp app, KafkaSettings kafka) {
    this.stream = stream;
    this.app = app;
    this.id = InputKinds.idOf(stream);
    this.kafka = kafka;
  }

  /** Makes the stream and what it holds known to the core. */
  abstract void open();

  abstract Fetcher fetcher();

  /** Changes a setting that executors take from the driver. */
  abstract void setForExecutors(String name, long value);

  /** A batch is about to be handed to the executors. */
  abstract void submitted(Object time, List<BatchReader.Part> parts);

  final ReaderSpec spec(ReaderType readerType, JobClient client) {
    return app.facts.describe(
        new ReaderSpec(readerType, client.clusterName(), client.sharingKey(), job(), kafka));
  }

  final void open(ReaderSpec spec, JobClient client) {
    handle = app.readers.open(spec, fetcher(), client::connect, () -> false);
  }

  final void begin() {
    handle().begin(new Origin(job(), "stream-" + id, stream.getClass().getClassLoader()));
  }

  final ReaderHandle handle() {
    return Objects.requireNonNull(handle, "the stream was not opened");
  }

  /** The settings of a stream of the 0-8 connector. */
  static KafkaSettings scalaSettingsOf(Object stream) {
    return new KafkaSettings(Scala.map(Reflect.get(stream, "kafkaParams")));
  }

  final void applyRaise(@Nullable ReaderStatus plan) {
    if (plan != null) {
      handle().applyRaise(plan, kafka, this::fetcher, this::setForExecutors);
    }
  }

  /**
   * Replaces an immutable Scala map of settings, which may be the job's own, with a changed copy.
   */
  static void setInScalaMap(Object owner, String name, String value) {
    Reflect.set(
        owner, "kafkaParams", Scala.updated(Reflect.get(owner, "kafkaParams"), name, value));
  }

  private String job() {
    return app.readers.jobName(app.facts.appName, kafka.group());
  }
}
