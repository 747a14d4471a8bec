package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.lang.management.ManagementFactory;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * A watched consumer and one that the agent leaves alone take turns in one JVM. They run the same
 * compiled code, which two JVMs never do, so a difference of 1% shows.
 */
public final class PairedConsumers {
  private static final int POLLS_IN_A_TURN = 50;
  private static final int WINDOWS_TO_WARM_UP = 8;

  private final KafkaConsumer<String, byte[]> consumer;
  private long records;
  private long cpuNanos;

  private PairedConsumers(Arguments arguments) {
    consumer = Inputs.consumer(arguments);
  }

  /**
   * Prints, for each window, the watched one's CPU time per record in millionths of the other's.
   */
  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Arguments arguments = new Arguments(args);
    PairedConsumers watched = new PairedConsumers(arguments);
    // The agent takes a consumer that is made on such a thread for its own.
    FutureTask<PairedConsumers> making = new FutureTask<>(() -> new PairedConsumers(arguments));
    new Thread(making, "rollcall-benchmark").start();
    PairedConsumers alone = making.get();
    long windows = Inputs.number(arguments, "times");
    // One window is to spare, so that neither comes to the topic's end.
    long inWindow = Inputs.number(arguments, "records") / (WINDOWS_TO_WARM_UP + windows + 1);
    for (int window = -WINDOWS_TO_WARM_UP; window < windows; window++) {
      long agentBefore = Figures.cpuNanosOf("rollcall-");
      while (watched.records < inWindow) {
        watched.takeTurn();
        alone.takeTurn();
      }
      watched.cpuNanos += Math.max(0, Figures.cpuNanosOf("rollcall-") - agentBefore);
      long ratio = Math.round(1e6 * watched.takeCost() / alone.takeCost());
      if (window >= 0) {
        Figures.print("ratio", ratio);
      }
    }
    Figures.end();
  }

  private void takeTurn() {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    for (int polls = 0; polls < POLLS_IN_A_TURN; polls++) {
      records += Inputs.poll(consumer);
    }
    cpuNanos += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
  }

  private double takeCost() {
    double perRecord = (double) cpuNanos / (double) records;
    cpuNanos = 0;
    records = 0;
    return perRecord;
  }
}
