package com.example.jobs;

import com.example.consumer.Arguments;
import java.io.File;

/** A scenario tells a running job to take its next step by creating the file an argument names. */
final class Cues {
  private Cues() {}

  /** True also if the argument is missing. */
  static boolean isGiven(Arguments arguments, String name) {
    String file = arguments.get(name, "");
    return file.isEmpty() || new File(file).exists();
  }
}
