package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;

/** A job's argument that holds one of its steps back until the scenario is ready for it. */
public record Cue(Path file) {
  public void give() {
    unchecked(() -> Files.createFile(file));
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
