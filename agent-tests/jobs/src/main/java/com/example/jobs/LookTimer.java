package com.example.jobs;

import com.example.consumer.Arguments;
import java.io.File;
import java.io.Serializable;

/** A job's slow timer for finding new partitions. It is due once the file {@code look} exists. */
public final class LookTimer implements Serializable {
  private static final long serialVersionUID = 1;

  private final File file;

  public LookTimer(Arguments arguments) {
    file = new File(arguments.get("look", ""));
  }

  public boolean isDue() {
    return file.exists();
  }
}
