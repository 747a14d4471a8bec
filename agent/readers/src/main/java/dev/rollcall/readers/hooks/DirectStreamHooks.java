package dev.rollcall.readers.hooks;

import dev.rollcall.readers.spark.streaming.SparkStreams;
import java.util.Arrays;
import java.util.List;

/** {@code DirectKafkaInputDStream}, in both connectors. */
final class DirectStreamHooks {
  private DirectStreamHooks() {}

  static List<Hook> of(SparkStreams streams) {
    return Arrays.asList(
        Hook.after("<init>(.+)", streams::created),
        Hook.before("start()", streams::streamStarting),
        Hook.before("compute(Time)", streams::computing),
        Hook.returned(
            "compute(Time)", (stream, rdd, n) -> streams.computed(stream, Hook.given(rdd))),
        Hook.replacing(
            "clamp(Map)", 0, (stream, ends, n) -> streams.clamping(stream, Hook.given(ends))));
  }
}
