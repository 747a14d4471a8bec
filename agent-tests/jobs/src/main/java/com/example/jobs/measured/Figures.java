package com.example.jobs.measured;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;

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

  static void printRate(long records, long sinceNanos) {
    print("rate", Math.round(records * 1e9 / (System.nanoTime() - sinceNanos)));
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
