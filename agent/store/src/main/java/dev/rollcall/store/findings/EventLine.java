package dev.rollcall.store.findings;

import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.snapshot.SnapshotJson;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** One event as a line of JSON. */
final class EventLine {
  /** Tells this JVM from other runs of its job. */
  static final String RUN = Long.toHexString(ThreadLocalRandom.current().nextLong());

  private EventLine() {}

  static String of(String event, Origin origin, Instant time, Map<String, Object> details)
      throws IOException {
    return of(event, origin.job(), RUN, origin.stream(), time, details);
  }

  static String of(
      String event,
      String job,
      String run,
      String stream,
      Instant time,
      Map<String, Object> details)
      throws IOException {
    Map<String, Object> line = new LinkedHashMap<>();
    line.put("version", FindingJson.VERSION);
    line.put("event", event);
    line.put("time", time.toString());
    line.put("job", job);
    line.put("run", run);
    line.put("stream", stream);
    line.putAll(details);
    return SnapshotJson.FIELDS.asString(line);
  }
}
