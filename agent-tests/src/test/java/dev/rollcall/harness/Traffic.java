package dev.rollcall.harness;

import java.util.concurrent.CompletableFuture;

/** A producer that keeps writing to a topic, new partitions included, until it is closed. */
public final class Traffic implements AutoCloseable {
  private static final int RECORDS_EACH = 5;
  private static final long PAUSE_MILLIS = 200;

  private final CompletableFuture<Void> writing;
  private volatile boolean closed;

  /** Writes to these partitions, or to all if none is given. */
  public Traffic(Topic topic, int... partitions) {
    Unchecked.Step write =
        () -> {
          do {
            topic.produce(RECORDS_EACH, partitions);
            Thread.sleep(PAUSE_MILLIS);
          } while (!closed);
        };
    writing =
        CompletableFuture.runAsync(() -> Unchecked.run(write), task -> new Thread(task).start());
  }

  /** Returns once all that was written is acknowledged. */
  @Override
  public void close() {
    closed = true;
    writing.join();
  }
}
