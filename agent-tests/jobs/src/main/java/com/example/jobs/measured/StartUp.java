package com.example.jobs.measured;

/** Loads the class in {@code load=}, if that is given, and then lists its threads. */
public final class StartUp {
  private StartUp() {}

  public static void main(String[] args) throws ClassNotFoundException {
    for (String argument : args) {
      if (argument.startsWith("load=")) {
        Class.forName(argument.substring("load=".length()));
      }
    }
    Figures.printTime("ready");
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      System.out.println("Thread " + thread.getName());
    }
    Figures.end();
  }
}
