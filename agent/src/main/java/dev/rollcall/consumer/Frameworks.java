package dev.rollcall.consumer;

/** Recognises the frameworks that assign partitions for themselves. */
final class Frameworks {
  /** Parts of package names, so that relocated copies match too. */
  private static final String[] OWNERS = {
    ".streaming.kafka010.",
    ".sql.kafka010.",
    ".flink.connector.kafka.",
    ".flink.streaming.connectors.kafka.",
    ".kafka.streams.processor.internals.",
    ".kafka.connect.",
    ".beam.sdk.io.kafka."
  };

  private Frameworks() {}

  /** Whether one of them made the current call. */
  static boolean isCalling() {
    for (StackTraceElement frame : Thread.currentThread().getStackTrace()) {
      for (String owner : OWNERS) {
        if (frame.getClassName().contains(owner)) {
          return true;
        }
      }
    }
    return false;
  }
}
