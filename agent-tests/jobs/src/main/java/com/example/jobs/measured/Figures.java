package com.example.jobs.measured;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

/** Prints figures for the benchmark. It uses no lambda, which would add to a start-up time. */
final class Figures {
  private Figures() {}

  static void print(String name, long value) {
    System.out.println("Measured " + name + " " + value);
  }

  /** The benchmark subtracts the time of the launch. */
  static void printTime(String name) {
    print(name, System.currentTimeMillis());
  }

  /**
   * The CPU time of the live threads whose names begin so. Compilers and collectors are not in it.
   */
  static long cpuNanosOf(String prefix) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long nanos = 0;
    for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
      if (thread != null && thread.getThreadName().startsWith(prefix)) {
        nanos += Math.max(0, threads.getThreadCpuTime(thread.getThreadId()));
      }
    }
    return nanos;
  }

  /** Prints the heap and the metaspace that full collections leave. */
  static void printMemory(String name) throws InterruptedException {
    // What a finalizer or a reference queue holds goes in a later collection.
    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(100);
    }
    long bytes = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getType() == MemoryType.HEAP) {
        bytes += pool.getCollectionUsage().getUsed();
      } else if (pool.getName().equals("Metaspace")) {
        bytes += pool.getUsage().getUsed();
      }
    }
    print(name, bytes);
  }

  /** An orderly end is not measured, and takes Spark seconds. */
  static void end() {
    Runtime.getRuntime().halt(0);
  }
}
