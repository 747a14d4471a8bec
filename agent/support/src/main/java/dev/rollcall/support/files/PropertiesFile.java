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
  private static final String KAFKA_NAME = "[a-z]+(\\.[a-z_]+)+";

  /**
   * A backslash and a u that start no escape, as in a Windows path. Java refuses the whole file for
   * one.
   */
  private static final Pattern BROKEN_ESCAPE =
      Pattern.compile("(?<!\\\\)((?:\\\\\\\\)*+)\\\\(?=u(?!\\p{XDigit}{4}))");

  private static final Pattern SETS_A_SECRET =
      Pattern.compile("(sasl\\.jaas\\.config|ssl\\.\\w+\\.(password|key)|client\\.secret)\\s*=");

  private PropertiesFile() {}

  /** Whether this text has a line of a Kafka login, and so must not be quoted. */
  public static boolean setsASecret(String text) {
    return SETS_A_SECRET.matcher(text).find();
  }

  public static Map<String, String> read(String path) throws IOException {
    String text = TextFile.read(path).replace(NO_BREAK_SPACE, ' ');
    Properties properties = new Properties();
    properties.load(new StringReader(BROKEN_ESCAPE.matcher(text).replaceAll("$1\\\\\\\\")));
    Map<String, String> values = new HashMap<>();
    properties.forEach((name, value) -> values.put(name.toString(), value.toString().trim()));
    for (Map.Entry<String, String> each : values.entrySet()) {
      // Any message about that value would repeat the secret.
      if (setsASecret(each.getValue()) && each.getKey().matches(KAFKA_NAME)) {
        throw new IOException(
            each.getKey()
                + " in "
                + path
                + " runs on into the setting after it; end its line without a backslash");
      }
    }
    return values;
  }
}
