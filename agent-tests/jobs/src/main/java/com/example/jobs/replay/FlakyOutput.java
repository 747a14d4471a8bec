package com.example.jobs.replay;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.io.IOException;
import java.util.List;

/**
 * Prints a batch and saves its offsets.
 *
 * <ul>
 *   <li>{@code failOn}: the output fails on this record, the first time in a run
 *   <li>{@code haltOn}: the JVM is killed once the batch with this record is saved
 * </ul>
 */
final class FlakyOutput {
  final OffsetFile store;
  private final Arguments arguments;
  private boolean hasFailed;

  FlakyOutput(Arguments arguments) throws IOException {
    this.arguments = arguments;
    this.store = new OffsetFile(arguments);
  }

  void write(List<String> keys) {
    String poison = arguments.get("failOn", "");
    if (!hasFailed && keys.contains(poison)) {
      hasFailed = true;
      throw new IllegalStateException("The output failed on " + poison);
    }
    keys.forEach(key -> Output.processed(key, new byte[0]));
  }

  void finish(List<String> keys) throws IOException {
    store.save();
    if (keys.contains(arguments.get("haltOn", ""))) {
      Runtime.getRuntime().halt(137);
    }
    Output.batchDone(keys.size());
  }
}
