package dev.rollcall.cli.report;

import dev.rollcall.cli.history.Health;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;

/** A page as it is written. Every value that is filled in stays text. */
@RequiredArgsConstructor
final class Html {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** A word with a value, an option or a dotted name, without the sentence's own punctuation. */
  private static final Pattern SETTING =
      Pattern.compile("(?<!\\S)(?=--[a-z]|-D|[a-z]++\\.[a-z]|[^\\s=]++=)\\S*[^\\s.,;:]");

  private final Appendable page;

  /** Appends the markup, with each {@code {}} replaced by the next value. */
  void add(String markup, Object... values) {
    StringBuilder line = new StringBuilder();
    int from = 0;
    for (Object value : values) {
      int slot = markup.indexOf("{}", from);
      line.append(markup, from, slot).append(escape(value.toString()));
      from = slot + 2;
    }
    try {
      page.append(line.append(markup, from, markup.length()).append('\n'));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Sentences in which no setting breaks across lines, so that it can be copied. */
  void prose(String opening, String text, String closing) {
    StringBuilder markup = new StringBuilder(opening);
    int from = 0;
    for (Matcher setting = SETTING.matcher(text); setting.find(); from = setting.end()) {
      markup.append(escape(text.substring(from, setting.start())));
      markup.append("<code>").append(escape(setting.group())).append("</code>");
    }
    add(markup + escape(text.substring(from)) + closing);
  }

  void badge(Health health, String text) {
    add("<span class=\"badge {}\">{}</span>", health, text);
  }

  /** Draws all, and folds away those after the first few. */
  <T> void folding(Collection<T> items, int unfolded, String noun, Consumer<T> draw) {
    items.stream().limit(unfolded).forEachOrdered(draw);
    if (items.size() > unfolded) {
      add("<details><summary>{}</summary>", Words.count(items.size() - unfolded, "more " + noun));
      items.stream().skip(unfolded).forEachOrdered(draw);
      add("</details>");
    }
  }

  static String time(Instant time) {
    return TIME.format(time);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
