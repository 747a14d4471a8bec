package dev.rollcall.core;

import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.ToString;

/** All that comes of one step of the core. */
@ToString
public final class Output {
  /** In the order in which they must be sent. */
  public final List<Request> requests = new ArrayList<>();

  /** Each replaces all that was published for its reader, the plan included. */
  public final Map<ReaderSpec, ReaderStatus> statuses = new LinkedHashMap<>();

  /** The readers for which the core itself has failed. Their last plan must not be used. */
  public final Map<ReaderSpec, Throwable> failures = new LinkedHashMap<>();

  /** For a command, which has no job to protect. */
  public Output orThrow() {
    if (!failures.isEmpty()) {
      throw new IllegalStateException("the core failed", failures.values().iterator().next());
    }
    return this;
  }
}
