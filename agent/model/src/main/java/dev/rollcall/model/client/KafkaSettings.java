package dev.rollcall.model.client;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** A reader's Kafka settings: a copy of the job's, and of a fetch size that the agent raised. */
public final class KafkaSettings {
  private volatile Map<String, Object> values;
  @Getter private volatile boolean canRaise = true;

  public KafkaSettings(Map<?, ?> jobs) {
    Map<String, Object> copy = new HashMap<>();
    jobs.forEach(
        (name, value) -> {
          if (value != null) {
            copy.put(String.valueOf(name), value);
          }
        });
    values = copy;
  }

  public Map<String, Object> asMap() {
    return Collections.unmodifiableMap(values);
  }

  /** A setting as text, or null if it is absent or empty. */
  public @Nullable String text(String name) {
    String text = values.getOrDefault(name, "").toString().trim();
    return text.isEmpty() ? null : text;
  }

  public @Nullable String group() {
    return text("group.id");
  }

  public Fetcher fetcher(
      Fetcher.Kind kind, boolean oldClient, int receiverThreads, @Nullable FetchingJvms workers) {
    return new Fetcher(kind, values, oldClient, canRaise, receiverThreads, workers);
  }

  /** The fetch size is out of reach from now on. */
  public void forbidRaise() {
    canRaise = false;
  }

  /** Runs the change to the job and notes its result. One that fails is not tried again. */
  public void raise(String property, long bytes, Runnable change) {
    if (!canRaise) {
      throw new IllegalStateException("the answer came after the stream had started");
    }
    try {
      change.run();
    } catch (RuntimeException failure) {
      forbidRaise();
      throw failure;
    }
    Map<String, Object> raised = new HashMap<>(values);
    raised.put(property, Long.toString(bytes));
    values = raised;
  }
}
