package dev.rollcall.hooks;

import dev.rollcall.spark.SparkStreams;
import java.util.Arrays;
import java.util.List;

/** {@code DirectKafkaInputDStream}, in both connectors. */
final class DirectStreamHooks {
  private DirectStreamHooks() {}

  static List<Hook> of(SparkStreams streams) {
    return Arrays.asList(
        Hook.before(
            "start()", Hook.NO_ARGUMENT, (stream, none, n) -> streams.streamStarting(stream)),
        Hook.before(
            "compute(Time)", Hook.NO_ARGUMENT, (stream, none, n) -> streams.computing(stream)),
        Hook.replacing(
            "clamp(Map)", 0, (stream, ends, n) -> streams.clamping(stream, Hook.given(ends))));
  }
}
