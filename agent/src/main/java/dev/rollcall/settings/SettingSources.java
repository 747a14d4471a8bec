package dev.rollcall.settings;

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
        found.put(name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name, value);
      }
    }
    return found;
  }

  /** Picks the {@code rollcall.*} entries. */
  public static Map<String, String> fromProperties(Properties properties) {
    Map<String, String> found = new TreeMap<>();
    for (String name : properties.stringPropertyNames()) {
      if (name.startsWith(PREFIX)) {
        found.put(name.substring(PREFIX.length()), properties.getProperty(name, ""));
      }
    }
    return found;
  }
}
