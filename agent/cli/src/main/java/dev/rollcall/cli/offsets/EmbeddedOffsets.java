package dev.rollcall.cli.offsets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Finds the known forms inside a JSON document or a line of text. Each has a path, made of the
 * names before the brackets around it.
 */
@RequiredArgsConstructor
final class EmbeddedOffsets {

  private static final int MAX_DEPTH = 20;
  private static final int MAX_UNCLOSED = 100;
  private static final String STRING = "(?<!\\\\)\"(?:[^\"\\\\\\n]++|\\\\.)*+\"";
  private static final String ENTRY = "(?:[\\w.-]{1,255}[-:/,])?\\d++[:=]-?\\w++";
  private static final Pattern BRACKET = Pattern.compile(STRING + "|[\\[\\]{}]");
  private static final Pattern PIECE =
      Pattern.compile(
          STRING
              + "|[\\[{]|\\b\\w{0,20}Map\\([^()]*+\\)|(?<![\\w.:,/-])(?:"
              + ENTRY
              + "(?:, ?"
              + ENTRY
              + ")++[\\w:/-]*+|[a-zA-Z][\\w.-]*+,\\d++:\\w++(?![:/-]|,\\d))(?:[.,]\\d++)?+");
  private static final Pattern LABEL =
      Pattern.compile("((?:[a-zA-Z_]\\w*+[ .-]){0,2}[a-zA-Z_]\\w*+)[\"']? ?[:=]? ?\\z");

  /** Words before a piece that suggest other offsets than a job's. */
  private static final Pattern NO_POSITION =
      Pattern.compile(
          "(?i)(lag|latest|newest|earliest|oldest|available|watermark|log.?(start|end)|(start|starting|beginning|from|end).?offset)[^\\n{}\\[\\],]*\\z");

  /** By path, the pieces that look like offsets. */
  final Map<String, List<String>> found = new LinkedHashMap<>();

  /** Why one of them cannot be used. */
  @Nullable String damage;

  /** Whether nothing suggests that they are of another topic, no position, or not all. */
  boolean isPlain = true;

  private final Export whole;
  private int unclosed;

  void search(String text, String outer, int depth) {
    Matcher piece = PIECE.matcher(text);
    for (int from = 0, end; depth < MAX_DEPTH && piece.find(from); from = end) {
      int start = piece.start();
      end = piece.group().matches("[\\[{]") ? closing(text, start) : piece.end();
      if (end < 0) {
        isPlain = false;
        // Each costs a pass over the rest of the text.
        if (++unclosed > MAX_UNCLOSED) {
          found.clear();
          return;
        }
        end = endOfLine(text, start);
        continue;
      }
      String before = text.substring(Math.max(0, start - 80), start);
      Matcher label = LABEL.matcher(before);
      String name = label.find() ? label.group(1).replace(' ', '-') : "";
      String path = outer.isEmpty() || name.isEmpty() ? outer + name : outer + "." + name;
      boolean isFirst = found.isEmpty();
      look(text.substring(start, end), path, depth);
      if (isFirst && !found.isEmpty()) {
        String lines = text.substring(text.lastIndexOf('\n', start) + 1, endOfLine(text, end));
        isPlain &= !NO_POSITION.matcher(before).find() && (depth > 0 || whole.isNamedIn(lines));
      }
    }
  }

  /** A path means all pieces there, and with {@code :2} behind it the second alone. */
  Export read(String path) throws IOException {
    List<String> pieces =
        found.getOrDefault(path.replaceFirst(":\\d{1,9}$", ""), Collections.emptyList());
    int only =
        found.containsKey(path) || pieces.isEmpty()
            ? 1
            : Integer.parseInt(path.replaceFirst(".*:", ""));
    if (only < 1 || only > pieces.size()) {
      throw new IOException("it has no offsets in " + path);
    }
    Export export = new Export(whole.topic, whole.choice);
    for (String piece : found.containsKey(path) ? pieces : pieces.subList(only - 1, only)) {
      ExportParser.readWhole(piece, export);
    }
    return export;
  }

  private void look(String piece, String path, int depth) {
    String inside = piece.substring(1, piece.length() - 1);
    if (piece.startsWith("\"")) {
      search(inside.replaceAll("\\\\([\"/\\\\])", "$1"), path, depth + 1);
      return;
    }
    Export export = new Export(whole.topic, whole.choice);
    boolean isOfAnotherTopic = false;
    boolean counts;
    try {
      counts = ExportParser.readWhole(piece, export).hasTopic();
      isOfAnotherTopic = !counts;
    } catch (IOException unusable) {
      boolean hasEntry =
          whole.topic != null
              && Pattern.compile(Pattern.quote(whole.topic) + "[-:/,]\\d++[:=]")
                  .matcher(piece)
                  .find();
      counts =
          inside.indexOf('{') < 0 && (export.hasTopic() || (hasEntry && inside.indexOf('"') < 0));
      damage =
          counts
              ? String.valueOf(unusable.getMessage())
                  .replace("line 1", path.isEmpty() ? "the text" : path)
              : damage;
    }
    if (counts) {
      found.computeIfAbsent(path.isEmpty() ? "text" : path, first -> new ArrayList<>()).add(piece);
    } else if (piece.startsWith("{") || piece.startsWith("[")) {
      boolean isFirst = found.isEmpty();
      search(inside, path, depth + 1);
      isPlain &= !(isOfAnotherTopic && isFirst && !found.isEmpty());
    }
  }

  private static int endOfLine(String text, int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  private static int closing(String text, int start) {
    Matcher bracket = BRACKET.matcher(text).region(start, text.length());
    for (int depth = 0; bracket.find(); ) {
      char first = text.charAt(bracket.start());
      depth += first == '"' ? 0 : first == '[' || first == '{' ? 1 : -1;
      if (depth == 0) {
        return bracket.end();
      }
    }
    return -1;
  }
}
