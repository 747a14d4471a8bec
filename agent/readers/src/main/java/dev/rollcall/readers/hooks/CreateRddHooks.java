package dev.rollcall.readers.hooks;

import dev.rollcall.readers.spark.rdd.RangeJobs;
import java.util.Arrays;
import java.util.List;

/** {@code KafkaUtils} of either connector. The Java and Python forms call the Scala ones. */
final class CreateRddHooks {
  /** The 0-8 connector throws at an expired offset before it makes the RDD. */
  private static final String CREATE = "createRDD(SparkContext,Map,OffsetRange\\[\\].*)";

  private CreateRddHooks() {}

  static List<Hook> of(RangeJobs jobs) {
    return Arrays.asList(
        Hook.before(CREATE, 0, (utils, context, n) -> jobs.calledIn(context)),
        Hook.before(CREATE, 1, (utils, settings, n) -> jobs.calledWith(settings)),
        Hook.replacing(CREATE, 2, (utils, ranges, n) -> jobs.reading(ranges)),
        Hook.replacing(CREATE, 1, (utils, settings, n) -> jobs.fetchingWith(settings)));
  }
}
