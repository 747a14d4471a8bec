package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.lang.invoke.MethodHandle;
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
  private static final MethodHandle COMPUTING = WovenCalls.of("streams", "computing");
  private static final MethodHandle CLAMPING = WovenCalls.of("streams", "clamping");
  private static final MethodHandle DESCRIBING = WovenCalls.of("streams", "describing");

  /** The job's arguments, separated by spaces. */
  @Param("")
  public String job;

  private AssignStream stream;
  private Object input;
  private Object ends;
  private Object info;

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
  }

  /** One {@code compute()} passes three hooks. */
  @Benchmark
  public void hooks(Blackhole results) throws Throwable {
    COMPUTING.invokeExact(input);
    results.consume((Object) CLAMPING.invokeExact(input, ends));
    results.consume((Object) DESCRIBING.invokeExact(info));
  }

  @TearDown
  public void stop() {
    stream.context.stop();
  }
}
