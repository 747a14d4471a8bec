package dev.rollcall.spark;

import dev.rollcall.findings.Origin;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.Reader;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Traits;
import dev.rollcall.watch.Watches;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of Spark Streaming's Kafka input streams, with its watch. */
abstract class KafkaInput implements Reader {
  final Object stream;
  final SparkApp app;
  final int id;
  final KafkaSettings kafka;
  final Holdings holdings = new Holdings();

  private @Nullable StreamWatch watch;

  KafkaInput(Object stream, SparkApp app, KafkaSettings kafka) {
    this.stream = stream;
    this.app = app;
    this.id = InputKinds.idOf(stream);
    this.kafka = kafka;
  }

  /** Reads what the stream holds into the holdings, and returns its traits. */
  abstract Traits describe();

  /** Changes a setting that executors take from the driver. */
  abstract void setForExecutors(String name, String value);

  /** A batch is about to be handed to the executors. */
  abstract void submitted(Object time, List<BatchPart> parts);

  final void open(Watches watches) {
    Origin origin =
        watches.origin(
            app.facts.appName, kafka.group(), "stream-" + id, stream.getClass().getClassLoader());
    watch = watches.open(origin, describe(), holdings, this);
  }

  final StreamWatch watch() {
    return Objects.requireNonNull(watch, "the stream was not opened");
  }

  /** The settings of a stream of the 0-8 connector. */
  static KafkaSettings scalaSettingsOf(Object stream) {
    return new KafkaSettings(Scala.map(Reflect.get(stream, "kafkaParams")));
  }

  final void applyRaise() {
    watch().changes().applyRaise((name, bytes) -> setForExecutors(name, Long.toString(bytes)));
  }

  /**
   * Replaces an immutable Scala map of settings, which may be the job's own, with a changed copy.
   */
  static void setInScalaMap(Object owner, String name, String value) {
    Reflect.set(
        owner, "kafkaParams", Scala.updated(Reflect.get(owner, "kafkaParams"), name, value));
  }
}
