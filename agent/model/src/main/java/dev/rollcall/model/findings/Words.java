package dev.rollcall.model.findings;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Puts numbers and lists into short, plain text. */
public final class Words {
  private static final int MAX_ITEMS = 8;

  private Words() {}

  /** {@code 1,204,118}. */
  public static String number(long value) {
    return -1_000 < value && value < 1_000
        ? Long.toString(value)
        : String.format(Locale.ROOT, "%,d", value);
  }

  /** {@code 1 record} or {@code 1,204 records}. */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** {@code partition 2} or {@code partitions 2-5, 8}. */
  public static String partitions(Collection<Integer> numbers) {
    return (numbers.size() == 1 ? "partition " : "partitions ") + ranges(numbers);
  }

  /** {@code 2-5, 8}. It stays short however many numbers there are. */
  public static String ranges(Collection<Integer> numbers) {
    List<Integer> sorted = new ArrayList<>(new TreeSet<>(numbers));
    StringJoiner text = new StringJoiner(", ");
    int next = 0;
    for (int shown = 0; next < sorted.size() && shown < MAX_ITEMS; shown++) {
      int first = sorted.get(next++);
      int last = first;
      while (next < sorted.size() && sorted.get(next) == last + 1) {
        last = sorted.get(next++);
      }
      text.add(first == last ? String.valueOf(first) : first + "-" + last);
    }
    return text + andMore(sorted.size() - next);
  }

  /** {@code partition 2 at offset 25, partition 3 at offset 40}. */
  public static String offsets(Map<Integer, Long> byPartition) {
    List<String> each = new ArrayList<>();
    byPartition.forEach(
        (partition, offset) -> each.add("partition " + partition + " at offset " + offset));
    return list(each);
  }

  /** The first few items, and how many more there are. */
  public static String list(Collection<String> items) {
    String shown = items.stream().limit(MAX_ITEMS).collect(Collectors.joining(", "));
    return shown + andMore(items.size() - MAX_ITEMS);
  }

  /** A failure's deepest cause, as a clause without a full stop. */
  public static String cause(Throwable failure) {
    if (Causes.isBrokenJaas(failure)) {
      return Causes.brokenJaas(failure);
    }
    Throwable root = Causes.root(failure);
    String name = root.getClass().getSimpleName();
    String message = root.getMessage() == null ? "" : ": " + root.getMessage().trim();
    return name + (message.endsWith(".") ? message.substring(0, message.length() - 1) : message);
  }

  /** Keeps text from users from starting a line of its own, or a look-up in an old Log4j. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      boolean breaks = Character.isISOControl(letter) || letter == 0x2028 || letter == 0x2029;
      line.append(breaks ? ' ' : letter);
    }
    return line.toString().replace("${", "$ {");
  }

  private static String andMore(int hidden) {
    return hidden > 0 ? " and " + number(hidden) + " more" : "";
  }
}
