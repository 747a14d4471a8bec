package dev.rollcall.report;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.findings.Words;
import dev.rollcall.sinks.FindingJson;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Reads findings files. A line that cannot be read is noted, and costs no other line. */
public final class FindingsReader {
  /** A torn line may run straight into the next. Inside a string, the quotes would be escaped. */
  private static final Pattern EVENT_START = Pattern.compile("(?=\\{\"version\":)");

  private static final int GZIP = 0x1f8b;
  private static final char BYTE_ORDER_MARK = 0xfeff;
  private static final char SWAPPED_MARK = 0xfffe;

  private final Consumer<Event> listener;
  private final List<String> notes = new ArrayList<>();
  private boolean sawNewerLines;

  private enum Outcome {
    READ,
    TORN,
    NEWER
  }

  public FindingsReader(Consumer<Event> listener) {
    this.listener = listener;
  }

  /** A sentence for each kind of line that was left out of a file. */
  public List<String> notes() {
    return notes;
  }

  public boolean sawNewerLines() {
    return sawNewerLines;
  }

  /** The exception's message is a clause. */
  public void read(File file) throws IOException {
    List<Integer> torn = new ArrayList<>();
    List<Integer> newer = new ArrayList<>();
    boolean anyRead = false;
    boolean startsLikeFindings = false;
    try (InputStream bytes = new FileInputStream(file);
        BufferedReader in = textOf(bytes)) {
      int number = 1;
      for (String line = in.readLine(); line != null; line = in.readLine(), number++) {
        for (String piece : EVENT_START.split(line, -1)) {
          String text = piece.replace(BYTE_ORDER_MARK, ' ').trim();
          if (!text.isEmpty()) {
            Outcome outcome = take(text);
            startsLikeFindings |= EVENT_START.matcher(text).lookingAt();
            anyRead |= outcome != Outcome.TORN;
            if (outcome != Outcome.READ) {
              (outcome == Outcome.TORN ? torn : newer).add(number);
            }
          }
        }
      }
    }
    if (!anyRead && !startsLikeFindings && !torn.isEmpty()) {
      throw new IOException("it is not a findings file, which has one JSON object on each line");
    }
    if (!anyRead && torn.isEmpty()) {
      notes.add(file + " is empty.");
    }
    note(file, torn, "torn, or not a finding");
    note(file, newer, "written by a later release of Rollcall");
    sawNewerLines |= !newer.isEmpty();
  }

  private Outcome take(String text) {
    Event event;
    try {
      Map<String, Object> fields = JSON.std.mapFrom(text);
      int version = Integer.parseInt(String.valueOf(fields.get("version")));
      if (version > FindingJson.VERSION) {
        return Outcome.NEWER;
      }
      event = new Event(fields);
    } catch (IOException | RuntimeException malformed) {
      return Outcome.TORN;
    }
    listener.accept(event);
    return Outcome.READ;
  }

  private void note(File file, List<Integer> lines, String why) {
    if (!lines.isEmpty()) {
      String which = (lines.size() == 1 ? "line " : "lines ") + Words.ranges(lines);
      notes.add("Left out " + which + " of " + file + ": " + why + ".");
    }
  }

  /** Log rotation gzips these files, and PowerShell copies them as UTF-16. */
  private static BufferedReader textOf(InputStream bytes) throws IOException {
    PushbackInputStream in = new PushbackInputStream(bytes, 2);
    int first = in.read();
    int second = in.read();
    for (int seen : new int[] {second, first}) {
      if (seen >= 0) {
        in.unread(seen);
      }
    }
    int magic = (first << 8) | second;
    if (magic == GZIP) {
      return new BufferedReader(new InputStreamReader(new GZIPInputStream(in), UTF_8));
    }
    boolean wide = magic == BYTE_ORDER_MARK || magic == SWAPPED_MARK;
    return new BufferedReader(new InputStreamReader(in, wide ? UTF_16 : UTF_8));
  }
}
