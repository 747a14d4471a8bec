package dev.rollcall.readers.spark.streaming;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Level;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.spark.Options;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the hooks in Spark Streaming call. */
public final class SparkStreams implements Hooks.StreamHooks {
  private static final String DESCRIPTION = "Description";

  private final Readers readers;
  private final Map<Object, SparkApp> apps = new ConcurrentHashMap<>();

  public SparkStreams(Readers readers) {
    this.readers = readers;
  }

  @Override
  public void created(Object stream) {
    if (readers.settings().mode() != Mode.OFF) {
      EarlyLookup.begin(readers, stream);
    }
  }

  /**
   * Begins the checks. They overlap with Spark's own start, unless their answer is needed now: to
   * fail the start, or for receivers and recovered batches, which pass no {@code compute()}.
   */
  @Override
  public void starting(Object scheduler) {
    Object context = Reflect.call(scheduler, "ssc");
    SparkApp app = appOf(context, (Boolean) Reflect.call(context, "isCheckpointPresent"));
    if (app == null) {
      return;
    }
    Settings settings = readers.settings();

    for (KafkaInput input : app.inputs()) {
      if (settings.raisesFetch() || settings.mode() == Mode.STRICT) {
        input.applyRaise(input.handle().await(app.timer));
      }
    }
    try {
      app.inputs().forEach(input -> input.handle().enforce());
    } catch (RuntimeException strict) {
      stopped(scheduler);
      throw strict;
    }
  }

  @Override
  public void stopped(Object scheduler) {
    SparkApp app = apps.remove(Reflect.call(scheduler, "ssc"));
    if (app != null) {
      app.close();
    }
  }

  /** Spark starts streams on other threads while it holds the graph, so this must not ask that. */
  @Override
  public void streamStarting(Object stream) {
    DirectInput input = knownInput(stream);
    if (input instanceof Direct010Input) {
      ((Direct010Input) input).beforeFirstPoll();
    }
  }

  @Override
  public void computing(Object stream) {
    DirectInput input = directInput(stream);
    if (input != null) {
      input.beforeCompute();
    }
  }

  /** The batch is a Scala option of its RDD, or null if Spark has thrown. */
  @Override
  public void computed(Object stream, @Nullable Object batch) {
    DirectInput input = directInput(stream);
    Object rdd = batch == null ? null : Options.valueOf(batch);
    if (input != null) {
      input.afterCompute(rdd);
    }
    if (input instanceof Direct08Input && rdd != null) {
      ((Direct08Input) input).keepOrder(rdd);
    }
  }

  @Override
  public Object committing(Object stream, Object ranges) {
    DirectInput input = knownInput(stream);
    return input == null ? ranges : input.committable(ranges);
  }

  @Override
  public void checkpointing(Object stream, Object data) {
    DirectInput input = knownInput(stream);
    if (input != null) {
      input.keepDetoursOut(data);
    }
  }

  @Override
  public Object clamping(Object stream, Object ends) {
    DirectInput input = directInput(stream);
    return input == null ? ends : input.beforeClamp(ends);
  }

  @Override
  public void submitting(Object scheduler, Object jobSet) {
    SparkApp app = appOf(Reflect.call(scheduler, "ssc"), false);
    if (app != null) {
      app.submitted(jobSet);
    }
  }

  @Override
  public void outputEnded(Object job) {
    boolean success = (Boolean) Reflect.call(Reflect.call(job, "result"), "isSuccess");
    apps.values().forEach(app -> app.batches.outputEnded(job, success));
  }

  @Override
  public void erring(Object scheduler, @Nullable Object message) {
    SparkApp app = apps.get(Reflect.call(scheduler, "ssc"));
    if (app != null) {
      app.erring(String.valueOf(message).startsWith("Error generating jobs"));
    }
  }

  /**
   * Puts a stream's worst finding, and a replay's progress, into the text that the UI shows on the
   * batch's page.
   */
  @Override
  public Object describing(Object info) {
    Set<Finding> shown = new LinkedHashSet<>();
    Object id = Reflect.call(info, "inputStreamId");
    for (SparkApp app : apps.values()) {
      for (KafkaInput input : app.inputs()) {
        Finding worst = id.equals(input.id) ? input.handle().worst() : null;
        if (worst != null && worst.level() != Level.INFO) {
          shown.add(worst);
          shown.addAll(input.handle().replaying());
        }
      }
    }
    // Spark 1.4 has no such text.
    if (shown.isEmpty() || !Reflect.canCall(info, "metadata")) {
      return info;
    }
    Object metadata = Reflect.call(info, "metadata");
    Object before = Scala.get(metadata, DESCRIPTION);
    String lines = before == null || before.toString().isEmpty() ? "" : before + "\n";
    Object described =
        Scala.updated(
            metadata,
            DESCRIPTION,
            lines
                + shown.stream()
                    .map(finding -> "Rollcall: " + finding.line())
                    .collect(Collectors.joining("\n")));
    return Reflect.call(info, "copy", id, Reflect.call(info, "numRecords"), described);
  }

  private @Nullable DirectInput knownInput(Object stream) {
    SparkApp app = apps.get(Reflect.call(stream, "context"));
    return app == null ? null : (DirectInput) app.inputOf(stream, false);
  }

  private @Nullable DirectInput directInput(Object stream) {
    SparkApp app = appOf(Reflect.call(stream, "context"), false);
    return app == null ? null : (DirectInput) app.inputOf(stream, true);
  }

  /** An application that is unknown at a batch was started before the agent was attached. */
  private @Nullable SparkApp appOf(Object context, boolean recovered) {
    SparkApp app = apps.get(context);
    if (app == null && readers.settings().mode() != Mode.OFF) {
      app = new SparkApp(readers, context, recovered);
      apps.put(context, app);
      app.watchInputs();
    }
    return app;
  }
}
