package dev.rollcall.readers.spark.streaming;

import dev.rollcall.readers.runtime.Timer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** Follows one application's batches from submission to the end of their last output. */
public final class Batches {
  private final BatchRun<Content> run = new BatchRun<>(this::succeeded);
  private final Map<Object, BatchRun<Content>.Batch> byOutput =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** How many Spark jobs the application has started. */
  private final IntSupplier sparkJobs;

  /** Batches between two slides of a window, whose outputs only looked at the offsets. */
  private final Queue<BatchReader.Part> unread = new ConcurrentLinkedQueue<>();

  private int sparkJobsBefore;

  public Batches(IntSupplier sparkJobs) {
    this.sparkJobs = sparkJobs;
    sparkJobsBefore = sparkJobs.getAsInt();
  }

  /** A windowed output skips batches, so only some batches have every output. */
  public void submitted(
      List<Object> outputs, boolean hasEveryOutput, List<BatchReader.Part> parts) {
    if (!outputs.isEmpty()) {
      BatchRun<Content>.Batch batch =
          run.submit(new Content(parts, hasEveryOutput), outputs.size());
      outputs.forEach(output -> byOutput.put(output, batch));
    }
  }

  /** A batch that could not be made has used up its offsets all the same. */
  public void failedToSubmit() {
    run.submit(new Content(Collections.emptyList(), false), 1).outputEnded(false);
  }

  public void outputEnded(Object output, boolean success) {
    BatchRun<Content>.Batch batch = byOutput.remove(output);
    if (batch == null) {
      return;
    }

    batch.outputEnded(success);
    if (!success) {
      Timer timer = new Timer();
      if (batch.content().hasEveryOutput) {
        drainUnread(part -> part.failed(timer));
      }
      batch.content().parts.forEach(part -> part.failed(timer));
    }
  }

  /** Records cannot be read without a Spark job, so until there is one they wait for the window. */
  private void succeeded(Content content, boolean unbroken) {
    int started = sparkJobs.getAsInt();
    if (!content.hasEveryOutput && started == sparkJobsBefore) {
      unread.addAll(content.parts);
      return;
    }
    sparkJobsBefore = started;
    boolean safeToRecord = unbroken && content.hasEveryOutput;
    drainUnread(part -> part.succeeded(safeToRecord));
    content.parts.forEach(part -> part.succeeded(safeToRecord));
  }

  private void drainUnread(Consumer<BatchReader.Part> outcome) {
    for (BatchReader.Part part = unread.poll(); part != null; part = unread.poll()) {
      outcome.accept(part);
    }
  }

  private static final class Content {
    final List<BatchReader.Part> parts;
    final boolean hasEveryOutput;

    Content(List<BatchReader.Part> parts, boolean hasEveryOutput) {
      this.parts = parts;
      this.hasEveryOutput = hasEveryOutput;
    }
  }
}
