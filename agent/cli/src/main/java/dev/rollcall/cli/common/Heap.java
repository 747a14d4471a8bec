package dev.rollcall.cli.common;

import dev.rollcall.model.findings.Words;

/** The commands hold their input in memory, so their limits follow this JVM's heap. */
public final class Heap {
  private static final long MEGABYTE = 1 << 20;

  private Heap() {}

  /** How many things of this size it has room for. */
  public static long roomFor(long bytesEach) {
    return Runtime.getRuntime().maxMemory() / bytesEach;
  }

  public static String describe() {
    return "this JVM's heap of " + Words.number(roomFor(MEGABYTE)) + " MB";
  }

  /** The option that gives room for so many bytes. Some collectors keep an eighth back. */
  public static String optionFor(long bytes) {
    return "-Xmx" + (bytes / MEGABYTE * 6 / 5 + 1) + "m";
  }
}
