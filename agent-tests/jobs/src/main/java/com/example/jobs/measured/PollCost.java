package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What the agent adds to an empty {@code poll()} of a watched consumer that has caught up. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class PollCost {
  private static final Duration TIMEOUT = Duration.ofMillis(100);
  private static final MethodHandle POLLING = WovenCalls.of("consumers", "polling");
  private static final MethodHandle POLLED = WovenCalls.of("consumers", "polled");

  /** The job's arguments, separated by spaces. */
  @Param("")
  public String job;

  private KafkaConsumer<String, byte[]> consumer;
  private ConsumerRecords<String, byte[]> empty;

  @Setup
  public void readTheTopic() {
    Arguments arguments = new Arguments(job.split(" ", -1));
    consumer = Inputs.consumer(arguments);
    long left = Inputs.number(arguments, "records");
    while (left > 0) {
      left -= Inputs.poll(consumer);
    }
    // The agent sees on the next poll that the backlog is read.
    empty = consumer.poll(TIMEOUT);
  }

  @Benchmark
  public Object hooks() throws Throwable {
    POLLING.invokeExact((Object) consumer, true);
    return (Object) POLLED.invokeExact((Object) consumer, (Object) empty);
  }
}
