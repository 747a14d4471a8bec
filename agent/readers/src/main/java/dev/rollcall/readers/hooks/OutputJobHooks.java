package dev.rollcall.readers.hooks;

import dev.rollcall.readers.spark.streaming.SparkStreams;
import java.util.Collections;
import java.util.List;

/** Spark Streaming's {@code Job}: one output of one batch. Listeners hear of failed batches too. */
final class OutputJobHooks {
  private OutputJobHooks() {}

  static List<Hook> of(SparkStreams streams) {
    return Collections.singletonList(Hook.after("run()", streams::outputEnded));
  }
}
