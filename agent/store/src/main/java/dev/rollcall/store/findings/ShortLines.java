package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Words;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Refuses a line that would not fit into memory, before it is held whole. */
final class ShortLines extends FilterReader {
  static final int LONGEST = 16_000_000;

  private int length;

  ShortLines(Reader text) {
    super(text);
  }

  @Override
  public int read(char[] buffer, int from, int most) throws IOException {
    int count = super.read(buffer, from, most);
    for (int index = from; index < from + count; index++) {
      length = buffer[index] == '\n' || buffer[index] == '\r' ? 0 : length + 1;
      if (length > LONGEST) {
        throw new IOException("it has a line of more than " + Words.count(LONGEST, "character"));
      }
    }
    return count;
  }
}
