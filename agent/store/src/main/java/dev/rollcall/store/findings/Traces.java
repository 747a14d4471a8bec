package dev.rollcall.store.findings;

import dev.rollcall.model.findings.AttachMessage;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What bounds have dropped of one job. Each cause has one sentence and its newest time, and no
 * count, so that a write or a fold may be repeated.
 */
final class Traces {
  private final Map<String, Instant> newest = new TreeMap<>();

  /** Returns whether the cause is new. */
  boolean add(String sentence, Instant time) {
    boolean isNew = !newest.containsKey(sentence);
    newest.merge(sentence, time, StreamStatus::later);
    return isNew;
  }

  void addAll(Traces others) {
    others.newest.forEach(this::add);
  }

  void forgetBefore(Instant limit) {
    newest.values().removeIf(limit::isAfter);
  }

  List<String> lines(String job) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Map.Entry<String, Instant> trace : newest.entrySet()) {
      Map<String, Object> message = Collections.singletonMap("message", trace.getKey());
      lines.add(
          EventLine.of(
              "dropped", job, EarlierRuns.RUN, AttachMessage.JVM, trace.getValue(), message));
    }
    return lines;
  }
}
