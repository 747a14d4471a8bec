package dev.rollcall.hooks;

import dev.rollcall.spark.SparkStreams;
import java.util.Arrays;
import java.util.List;

/** Spark Streaming's {@code JobScheduler}: an application's start, its batches and its end. */
final class JobSchedulerHooks {
  private JobSchedulerHooks() {}

  static List<Hook> of(SparkStreams streams) {
    return Arrays.asList(
        Hook.before(
            "start()", Hook.NO_ARGUMENT, (scheduler, none, n) -> streams.starting(scheduler)),
        Hook.before(
            "submitJobSet(JobSet)",
            0,
            (scheduler, jobs, n) -> streams.submitting(scheduler, Hook.given(jobs))),
        Hook.before(
            "reportError(String,Throwable)",
            Hook.NO_ARGUMENT,
            (scheduler, none, n) -> streams.erring(scheduler)),
        Hook.after(
            "stop(boolean)", Hook.NO_ARGUMENT, (scheduler, none, n) -> streams.stopped(scheduler)));
  }
}
