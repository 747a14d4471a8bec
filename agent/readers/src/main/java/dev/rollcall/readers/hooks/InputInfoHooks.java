package dev.rollcall.readers.hooks;

import dev.rollcall.readers.spark.streaming.SparkStreams;
import java.util.Collections;
import java.util.List;

/** Spark Streaming's {@code InputInfoTracker}, which feeds the UI's batch page. */
final class InputInfoHooks {
  private InputInfoHooks() {}

  static List<Hook> of(SparkStreams streams) {
    Hook.Handler describing = (tracker, info, n) -> streams.describing(Hook.given(info));
    return Collections.singletonList(Hook.replacing("reportInfo(Time,\\w+)", 1, describing));
  }
}
