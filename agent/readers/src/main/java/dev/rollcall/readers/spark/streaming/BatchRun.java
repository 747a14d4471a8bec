package dev.rollcall.readers.spark.streaming;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Follows batches whose outputs may finish in any order, and hands each over only when all before
 * it have ended. Spark goes on after a failed batch, so a later success proves nothing about the
 * offsets before it.
 */
public final class BatchRun<T> {
  /** Hears of each batch whose outputs all succeeded, oldest first. */
  public interface Listener<T> {
    /** The run is unbroken if no output has failed in this batch or an earlier one. */
    void succeeded(T content, boolean unbroken);
  }

  /** One batch. Each of its outputs is to be reported once. */
  public final class Batch {
    private final T content;
    private int running;
    private boolean failed;

    private Batch(T content, int outputs) {
      this.content = content;
      this.running = outputs;
    }

    public T content() {
      return content;
    }

    public void outputEnded(boolean success) {
      synchronized (BatchRun.this) {
        running--;
        failed |= !success;
        handOver();
      }
    }
  }

  /** An output that dies of a fatal error is never reported, and must not pin all that follow. */
  static final int MAX_OPEN = 10_000;

  private final Deque<Batch> open = new ArrayDeque<>();
  private final Listener<T> listener;
  private boolean broken;

  public BatchRun(Listener<T> listener) {
    this.listener = listener;
  }

  public synchronized Batch submit(T content, int outputs) {
    Batch batch = new Batch(content, outputs);
    open.add(batch);
    if (open.size() > MAX_OPEN) {
      open.removeFirst();
      broken = true;
    }
    return batch;
  }

  private void handOver() {
    while (!open.isEmpty() && open.getFirst().running == 0) {
      Batch batch = open.removeFirst();
      broken |= batch.failed;
      if (!batch.failed) {
        listener.succeeded(batch.content, !broken);
      }
    }
  }
}
