package dev.rollcall.spark;

import dev.rollcall.reflect.Reflect;
import dev.rollcall.rules.BatchRun;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Follows one application's batches from submission to the end of their last output. */
final class Batches {
  private final BatchRun<Content> run = new BatchRun<>(Batches::succeeded);
  private final Map<Object, BatchRun<Content>.Batch> byOutput =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** A windowed output skips batches, so only some batches have every output. */
  void submitted(List<Object> outputs, boolean hasEveryOutput, List<BatchPart> parts) {
    if (!outputs.isEmpty()) {
      BatchRun<Content>.Batch batch =
          run.submit(new Content(parts, hasEveryOutput), outputs.size());
      outputs.forEach(output -> byOutput.put(output, batch));
    }
  }

  /** A batch that could not be made has used up its offsets all the same. */
  void failedToSubmit() {
    run.submit(new Content(Collections.emptyList(), false), 1).outputEnded(false);
  }

  void outputEnded(Object output, long deadline) {
    BatchRun<Content>.Batch batch = byOutput.remove(output);
    if (batch == null) {
      return;
    }
    boolean success = (Boolean) Reflect.call(Reflect.call(output, "result"), "isSuccess");
    batch.outputEnded(success);
    if (!success) {
      batch.content().parts.forEach(part -> part.failed(deadline));
    }
  }

  private static void succeeded(Content content, boolean unbroken) {
    content.parts.forEach(part -> part.succeeded(unbroken && content.hasEveryOutput));
  }

  private static final class Content {
    final List<BatchPart> parts;
    final boolean hasEveryOutput;

    Content(List<BatchPart> parts, boolean hasEveryOutput) {
      this.parts = parts;
      this.hasEveryOutput = hasEveryOutput;
    }
  }
}
