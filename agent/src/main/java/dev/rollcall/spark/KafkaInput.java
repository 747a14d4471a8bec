package dev.rollcall.spark;

import dev.rollcall.findings.Origin;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.Reader;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Traits;
import dev.rollcall.watch.Watches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of Spark Streaming's Kafka input streams, with its watch. */
abstract class KafkaInput implements Reader {
  final Object stream;
  final SparkApp app;
  final int id;
  final Holdings holdings = new Holdings();

  private volatile Map<String, Object> kafkaSettings;
  private volatile boolean canRaise = true;
  private @Nullable StreamWatch watch;

  KafkaInput(Object stream, SparkApp app, Map<String, Object> kafkaSettings) {
    this.stream = stream;
    this.app = app;
    this.id = InputKinds.idOf(stream);
    this.kafkaSettings = kafkaSettings;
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
            app.facts.appName,
            Traits.text(kafkaSettings, "group.id"),
            "stream-" + id,
            stream.getClass().getClassLoader());
    watch = watches.open(origin, describe(), holdings, this);
  }

  final StreamWatch watch() {
    return Objects.requireNonNull(watch, "the stream was not opened");
  }

  final Map<String, Object> kafkaSettings() {
    return kafkaSettings;
  }

  final Fetcher fetcher(Fetcher.Kind kind, boolean oldClient, int receiverThreads) {
    return new Fetcher(
        kind, kafkaSettings, oldClient, canRaise, receiverThreads, app.facts.workers);
  }

  final void applyRaise() {
    watch().applyRaise(this::raise);
  }

  final void forbidRaise() {
    canRaise = false;
  }

  /**
   * Replaces an immutable Scala map of settings, which may be the job's own, with a changed copy.
   */
  static void setInScalaMap(Object owner, String name, String value) {
    Reflect.set(
        owner, "kafkaParams", Scala.updated(Reflect.get(owner, "kafkaParams"), name, value));
  }

  private void raise(long bytes) {
    if (!canRaise) {
      throw new IllegalStateException("the answer came after the stream had started");
    }
    String property = fetcher().property();
    try {
      setForExecutors(property, Long.toString(bytes));
    } catch (RuntimeException failure) {
      forbidRaise();
      throw failure;
    }
    Map<String, Object> raised = new HashMap<>(kafkaSettings);
    raised.put(property, Long.toString(bytes));
    kafkaSettings = raised;
  }
}
