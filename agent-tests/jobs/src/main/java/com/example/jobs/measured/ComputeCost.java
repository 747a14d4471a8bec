package com.example.jobs.measured;

import com.example.consumer.Arguments;
import org.apache.spark.SparkConf;
import org.apache.spark.streaming.scheduler.StreamInputInfo;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** What the agent adds to the {@code compute()} of a watched stream that has caught up. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class ComputeCost {
  /** The job's arguments, separated by spaces. */
  @Param("")
  public String job;

  private AssignStream stream;
  private Object input;
  private Object ends;
  private Object info;
  private int compute;
  private int clamp;
  private int reportInfo;

  @Setup
  public void runSomeBatches() throws InterruptedException, ReflectiveOperationException {
    SparkConf conf = new SparkConf().setMaster("local[2]").setAppName("compute");
    stream = AssignStream.stepped(new Arguments(job.split(" ", -1)), conf);
    for (int batch = 0; batch < 10; batch++) {
      stream.step();
    }
    input = stream.records.inputDStream();
    ends = WovenCalls.field(input.getClass(), "currentOffsets").get(input);
    info = new StreamInputInfo(0, 0, StreamInputInfo.apply$default$3());
    compute = WovenCalls.hookIn("compute");
    clamp = WovenCalls.hookIn("clamp");
    reportInfo = WovenCalls.hookIn("reportInfo");
  }

  /** One {@code compute()} passes three hooks. */
  @Benchmark
  public void hooks(Blackhole results) throws Throwable {
    results.consume(WovenCalls.fire(compute, input, null));
    results.consume(WovenCalls.fire(clamp, input, ends));
    results.consume(
        WovenCalls.fire(reportInfo, stream.context.ssc().scheduler().inputInfoTracker(), info));
  }

  @TearDown
  public void stop() {
    stream.context.stop();
  }
}
