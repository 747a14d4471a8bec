package dev.rollcall.cli.attach;

import dev.rollcall.boot.settings.SettingSources;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.common.CommandFailure;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Checks an operator's settings before any job sees them, and spells them for the agent. */
final class AgentArguments {
  private static final List<String> PATHS = Arrays.asList("findings", "ledger", "broker.config");

  private static final List<String> LISTS = Arrays.asList("share", "replay", "accept");

  private AgentArguments() {}

  /** Returns {@code name=value;} for each setting. The command's own arguments win. */
  static String of(Properties properties, List<String> given) {
    Map<String, String> settings = SettingSources.fromProperties(properties);
    Map<String, List<String>> lists = new HashMap<>();
    for (String argument : given) {
      for (String setting : argument.split(";", -1)) {
        if (!setting.trim().isEmpty() && setting.indexOf('=') < 1) {
          throw new CommandFailure(
              "'" + setting + "' is not a setting; write NAME=VALUE, such as mode=report.");
        }
      }
      Map<String, String> some = SettingSources.fromArguments(argument);
      settings.putAll(some);
      LISTS.stream()
          .filter(some::containsKey)
          .forEach(
              name -> lists.computeIfAbsent(name, any -> new ArrayList<>()).add(some.get(name)));
    }
    // To drop all but the last would leave unread what the others name.
    lists.forEach((name, values) -> settings.put(name, String.join(",", values)));
    List<String> problems = new Settings(settings).problems();
    if (!problems.isEmpty()) {
      throw new CommandFailure("Nothing was attached: " + problems.get(0));
    }
    StringBuilder arguments = new StringBuilder();
    settings.forEach(
        (name, text) -> {
          String value = PATHS.contains(name) ? fromHere(name, text.trim()) : text;
          if (value.contains(";")) {
            throw new CommandFailure("The value of " + name + " cannot hold a semicolon: " + value);
          }
          arguments.append(name).append('=').append(value).append(';');
        });
    return arguments.toString();
  }

  /** The job has another working directory than the operator. */
  private static String fromHere(String name, String path) {
    boolean noFolder =
        (name.equals("ledger") && path.equalsIgnoreCase("off")) || path.contains("://");
    return noFolder || path.isEmpty() || path.startsWith("~")
        ? path
        : new File(path).getAbsolutePath();
  }
}
