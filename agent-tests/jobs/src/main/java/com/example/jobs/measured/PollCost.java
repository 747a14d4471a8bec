package com.example.jobs.measured;

import com.example.consumer.Arguments;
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

  /** The job's arguments, separated by spaces. */
  @Param("")
  public String job;

  private KafkaConsumer<String, byte[]> consumer;
  private ConsumerRecords<String, byte[]> empty;
  private int entry;
  private int exit;

  @Setup
  public void readTheTopic() throws ReflectiveOperationException {
    Arguments arguments = new Arguments(job.split(" ", -1));
    consumer = Inputs.consumer(arguments);
    long left = Inputs.number(arguments, "records");
    while (left > 0) {
      left -= Inputs.poll(consumer);
    }
    // The agent sees on the next poll that the backlog is read.
    empty = consumer.poll(TIMEOUT);
    entry = WovenCalls.hookIn("poll", "ENTRY");
    exit = WovenCalls.hookIn("poll", "RETURN");
  }

  @Benchmark
  public Object hooks() throws Throwable {
    WovenCalls.fire(entry, consumer, TIMEOUT);
    return WovenCalls.fire(exit, consumer, empty);
  }
}
