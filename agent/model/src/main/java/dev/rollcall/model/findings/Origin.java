package dev.rollcall.model.findings;

import java.lang.ref.WeakReference;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** The stream that findings are about. Each instance is one stream, whatever its names. */
public final class Origin {
  @Getter private final String job;

  /** Such as {@code stream-0} or {@code consumer-1}; {@code jvm} for what concerns no stream. */
  @Getter private final String stream;

  private final WeakReference<ClassLoader> loader;

  /** The loader is the one that sees the job's SLF4J; null sends findings to standard error. */
  public Origin(String job, String stream, @Nullable ClassLoader loader) {
    this.job = job;
    this.stream = stream;
    this.loader = new WeakReference<>(loader);
  }

  public @Nullable ClassLoader loader() {
    return loader.get();
  }
}
