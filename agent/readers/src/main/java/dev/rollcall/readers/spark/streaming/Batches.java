package dev.rollcall.readers.spark.streaming;

import dev.rollcall.readers.runtime.Timer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Follows one application's batches from submission to the end of their last output. */
public final class Batches {
  private final BatchRun<Content> run = new BatchRun<>(Batches::succeeded);
  private final Map<Object, BatchRun<Content>.Batch> byOutput =
      Collections.synchronizedMap(new WeakHashMap<>());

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
      batch.content().parts.forEach(part -> part.failed(timer));
    }
  }

  private static void succeeded(Content content, boolean unbroken) {
    content.parts.forEach(part -> part.succeeded(unbroken && content.hasEveryOutput));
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
