package dev.rollcall.boot.settings;

import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Collects settings as text, by their names without the prefix. */
public final class SettingSources {
  static final String PREFIX = "rollcall.";

  private SettingSources() {}

  /** Reads agent arguments such as {@code mode=report;topics=a,b}. */
  public static Map<String, String> fromArguments(String arguments) {
    Map<String, String> found = new TreeMap<>();
    for (String argument : arguments.split(";", -1)) {
      int equals = argument.indexOf('=');
      String name = (equals < 0 ? argument : argument.substring(0, equals)).trim();
      if (!name.isEmpty()) {
        String value = equals < 0 ? "" : argument.substring(equals + 1);
        found.put(withoutPrefix(name), value);
      }
    }
    return found;
  }

  /** Picks the {@code rollcall.*} entries. */
  public static Map<String, String> fromProperties(Properties properties) {
    Map<String, String> found = new TreeMap<>();
    for (String name : properties.stringPropertyNames()) {
      if (hasPrefix(name)) {
        found.put(withoutPrefix(name), properties.getProperty(name, ""));
      }
    }
    return found;
  }

  /** In any case, so that a slip there makes an unknown name and is not passed over. */
  static boolean hasPrefix(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private static String withoutPrefix(String name) {
    return name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name;
  }
}
