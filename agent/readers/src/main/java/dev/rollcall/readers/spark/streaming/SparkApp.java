package dev.rollcall.readers.spark.streaming;

import dev.rollcall.model.findings.Words;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import dev.rollcall.readers.spark.SparkFacts;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One {@code StreamingContext} and its Kafka streams. */
final class SparkApp {
  final SparkFacts facts;
  final long batchMillis;
  final boolean recovered;
  final Batches batches;

  final Readers readers;
  final Timer timer = new Timer();
  private final List<Object> outputs;
  private final List<KafkaInput> inputs = new CopyOnWriteArrayList<>();
  private final Set<Object> tried = Collections.newSetFromMap(new IdentityHashMap<>());

  SparkApp(Readers readers, Object context, boolean recovered) {
    Object graph = Reflect.call(context, "graph");
    this.readers = readers;
    this.recovered = recovered;
    Object sparkContext = Reflect.call(context, "sparkContext");
    Object scheduler = Reflect.call(sparkContext, "dagScheduler");
    this.facts = new SparkFacts(sparkContext);
    this.batches = new Batches(() -> (Integer) Reflect.call(scheduler, "numTotalJobs"));
    this.batchMillis = (Long) Reflect.call(Reflect.call(graph, "batchDuration"), "milliseconds");
    this.outputs = Arrays.asList((Object[]) Reflect.call(graph, "getOutputStreams"));
  }

  List<KafkaInput> inputs() {
    return inputs;
  }

  /** Watches the Kafka streams that feed an output. One that feeds none reads nothing. */
  void watchInputs() {
    List<KafkaInput> opened = new ArrayList<>();
    for (Object stream : InputKinds.feeding(outputs)) {
      KafkaInput input = InputKinds.showsItselfLate(stream) ? null : open(stream);
      if (input != null) {
        opened.add(input);
      }
    }
    opened.forEach(KafkaInput::begin);
  }

  /** The stream's adapter, or null if it cannot be watched. */
  @Nullable KafkaInput inputOf(Object stream, boolean mayOpen) {
    for (KafkaInput input : inputs) {
      if (input.stream == stream) {
        return input;
      }
    }
    KafkaInput input = mayOpen ? open(stream) : null;
    if (input != null) {
      input.begin();
    }
    return input;
  }

  boolean feedsWindowOrState(Object stream) {
    return InputKinds.feedsWindowOrState(stream, outputs);
  }

  void submitted(Object jobSet) {
    if (inputs.isEmpty()) {
      return;
    }
    Object time = Reflect.call(jobSet, "time");
    timer.renew();
    List<BatchReader.Part> parts = new ArrayList<>();
    inputs.forEach(input -> input.submitted(time, parts));
    List<Object> jobs = Scala.list(Reflect.call(jobSet, "jobs"));
    batches.submitted(jobs, jobs.size() == outputs.size(), parts);
  }

  /** A failed output has been told of by itself. The job may end, and a verdict can tell why. */
  void erring(boolean whileMakingABatch) {
    batches.failedToSubmit();
    if (!whileMakingABatch) {
      return;
    }
    Timer atFailure = new Timer();
    for (KafkaInput input : inputs) {
      if (input instanceof DirectInput) {
        ((DirectInput) input).reader().failedToMake(atFailure);
      }
    }
  }

  void close() {
    Timer atEnd = new Timer();
    inputs.forEach(input -> input.handle().close());
    inputs.forEach(input -> input.handle().flush(atEnd));
  }

  private synchronized @Nullable KafkaInput open(Object stream) {
    if (!tried.add(stream)) {
      return null;
    }
    try {
      KafkaInput input = adapt(stream);
      input.open();
      inputs.add(input);
      return input;
    } catch (RuntimeException | LinkageError unexpected) {
      readers.leftAlone(stream.getClass().getName(), Words.cause(unexpected));
      return null;
    }
  }

  private KafkaInput adapt(Object stream) {
    if (InputKinds.isDirect08(stream)) {
      return new Direct08Input(stream, this);
    }
    return InputKinds.isDirect010(stream)
        ? new Direct010Input(stream, this)
        : new ReceiverInput(stream, this);
  }
}
