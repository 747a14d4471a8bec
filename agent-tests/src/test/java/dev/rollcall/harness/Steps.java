package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;

/** A job's argument that says how many of its steps it may take: as many as the file has bytes. */
public record Steps(Path file) {
  public void allow(int count) {
    unchecked(() -> Files.write(file, new byte[count]));
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
