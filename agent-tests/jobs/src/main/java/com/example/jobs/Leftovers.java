package com.example.jobs;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Shows what is left in a JVM whose readers have ended. */
final class Leftovers {
  private final List<WeakReference<Object>> readers = new ArrayList<>();

  void watch(Object reader) {
    readers.add(new WeakReference<>(reader));
  }

  void printForever() throws InterruptedException {
    while (true) {
      System.gc();
      long kept = readers.stream().filter(reader -> reader.get() != null).count();
      String threads =
          Thread.getAllStackTraces().keySet().stream()
              .map(Thread::getName)
              .collect(Collectors.joining(", "));
      System.out.println("Left: " + kept + " readers, and the threads " + threads);
      Thread.sleep(1000);
    }
  }
}
