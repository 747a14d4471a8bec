package com.example.jobs.measured;

/** An agent that does nothing, and so shows what the JVM charges for any agent. */
public final class EmptyAgent {
  private EmptyAgent() {}

  public static void premain(String arguments) {}
}
