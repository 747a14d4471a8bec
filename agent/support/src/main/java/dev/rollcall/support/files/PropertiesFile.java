package dev.rollcall.support.files;

import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** Reads a Java properties file. As in Kafka, values are trimmed and the last of a name counts. */
public final class PropertiesFile {
  private static final char NO_BREAK_SPACE = 0xa0;

  /**
   * A backslash and a u that start no escape, as in a Windows path. Java refuses the whole file for
   * one.
   */
  private static final Pattern BROKEN_ESCAPE =
      Pattern.compile("(?<!\\\\)((?:\\\\\\\\)*+)\\\\(?=u(?!\\p{XDigit}{4}))");

  private PropertiesFile() {}

  public static Map<String, String> read(String path) throws IOException {
    String text = TextFile.read(path).replace(NO_BREAK_SPACE, ' ');
    Properties properties = new Properties();
    properties.load(new StringReader(BROKEN_ESCAPE.matcher(text).replaceAll("$1\\\\\\\\")));
    Map<String, String> values = new HashMap<>();
    properties.forEach((name, value) -> values.put(name.toString(), value.toString().trim()));
    return values;
  }
}
