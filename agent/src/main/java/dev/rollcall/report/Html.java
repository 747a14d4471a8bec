package dev.rollcall.report;

/** A page under construction. Every value that is filled in stays text. */
final class Html {
  private final StringBuilder page = new StringBuilder();

  /** Appends the markup, with each {@code {}} replaced by the next value. */
  void add(String markup, Object... values) {
    int from = 0;
    for (Object value : values) {
      int slot = markup.indexOf("{}", from);
      page.append(markup, from, slot).append(escape(value.toString()));
      from = slot + 2;
    }
    page.append(markup, from, markup.length()).append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
