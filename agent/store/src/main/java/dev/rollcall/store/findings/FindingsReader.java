package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Words;
import dev.rollcall.store.findings.FindingsLine.Flaw;
import dev.rollcall.support.files.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Reads findings files. A line that cannot be read is noted, and costs no other line. */
@RequiredArgsConstructor
public final class FindingsReader {
  /** A torn line may run straight into the next. Inside a string, the quotes would be escaped. */
  private static final String EVENT_START = "{\"version\":";

  private static final int MAX_LINES_NAMED = 10_000;

  private static final int GZIP = 0x1f8b;
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private final Consumer<FindingsLine> listener;

  /** A sentence for each kind of line that was left out of a file. */
  @Getter private final List<String> notes = new ArrayList<>();

  /** Whether a whole line was left out. A torn one is only what a killed job leaves behind. */
  @Getter private boolean missedFindings;

  private int sources;

  /** The exception's message is a clause. */
  public void read(String name, InputStream bytes) throws IOException {
    Map<Flaw, List<Integer>> leftOut = new EnumMap<>(Flaw.class);
    boolean looksLikeFindings = false;
    BufferedReader in = new BufferedReader(new ShortLines(textOf(bytes)));
    sources++;
    int number = 1;
    for (String line = in.readLine(); line != null; line = in.readLine(), number++) {
      if (line.indexOf(0) >= 0) {
        remember(leftOut.computeIfAbsent(Flaw.ZEROED, first -> new ArrayList<>()), number);
      }
      for (int from = 0, until; from < line.length(); from = until) {
        int next = line.indexOf(EVENT_START, from + 1);
        until = next < 0 ? line.length() : next;
        String text = line.substring(from, until).replace(BYTE_ORDER_MARK, ' ').trim();
        if (!text.isEmpty()) {
          Flaw flaw = take(text, number);
          looksLikeFindings |= flaw != Flaw.TORN || text.startsWith(EVENT_START);
          if (flaw != null) {
            remember(leftOut.computeIfAbsent(flaw, first -> new ArrayList<>()), number);
          }
        }
      }
    }
    if (!looksLikeFindings && !leftOut.isEmpty()) {
      throw new IOException("it is not a findings file, which has one JSON object on each line");
    }
    if (!looksLikeFindings) {
      notes.add(name + " is empty.");
    }
    leftOut.forEach((flaw, lines) -> note(name, flaw, lines));
  }

  /** Notes a whole source that could not be read. The reason is a clause. */
  public void leftOut(String name, String why) {
    notes.add("Left out " + name + ": " + why + ".");
    missedFindings = true;
  }

  private static void remember(List<Integer> lines, int number) {
    if (lines.size() < MAX_LINES_NAMED) {
      lines.add(number);
    }
  }

  private @Nullable Flaw take(String text, int number) {
    try {
      listener.accept(FindingsLine.parse(text, sources, number));
      return null;
    } catch (FindingsLine.UnreadableException unreadable) {
      return unreadable.flaw;
    }
  }

  private void note(String file, Flaw flaw, List<Integer> lines) {
    String which = (lines.size() == 1 ? "line " : "lines ") + Words.ranges(lines);
    String more = lines.size() == MAX_LINES_NAMED ? ", at least," : "";
    notes.add("Left out " + which + more + " of " + file + ": " + flaw.why + ".");
    missedFindings |= flaw != Flaw.TORN;
  }

  /** Log rotation gzips these files. */
  private static Reader textOf(InputStream bytes) throws IOException {
    PushbackInputStream in = new PushbackInputStream(bytes, 2);
    int first = in.read();
    int second = in.read();
    for (int seen : new int[] {second, first}) {
      if (seen >= 0) {
        in.unread(seen);
      }
    }
    return TextFile.reader(((first << 8) | second) == GZIP ? new GZIPInputStream(in) : in);
  }
}
