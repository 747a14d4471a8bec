package dev.rollcall.readers.hooks;

import dev.rollcall.readers.spark.streaming.SparkStreams;
import java.util.Arrays;
import java.util.List;

/** Spark Streaming's {@code JobScheduler}: an application's start, its batches and its end. */
final class JobSchedulerHooks {
  private JobSchedulerHooks() {}

  static List<Hook> of(SparkStreams streams) {
    return Arrays.asList(
        Hook.before("start()", streams::starting),
        Hook.before(
            "submitJobSet(JobSet)",
            0,
            (self, jobs, n) -> streams.submitting(self, Hook.given(jobs))),
        Hook.before(
            "reportError(String,Throwable)",
            0,
            (self, message, n) -> streams.erring(self, message)),
        Hook.after("stop(boolean)", streams::stopped));
  }
}
