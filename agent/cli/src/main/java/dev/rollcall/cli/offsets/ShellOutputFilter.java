package dev.rollcall.cli.offsets;

import java.util.regex.Pattern;

/** Blanks the lines that people and tools put around offsets. Line numbers stay as they were. */
final class ShellOutputFilter {
  private static final Pattern COMMENT = line("(#|//|```).*");

  private static final Pattern OF_TOOLS =
      line(
          // Prompts, with the command that was typed.
          "(\\$|\\S+@\\S+( \\S+)?[$#]) .*",
          "(mysql|MariaDB \\[\\S*\\]|MySQL \\[\\S*\\]|sqlite|SQL|\\S*cqlsh\\S*|scala)>.*",
          "\\w+=[#>]( .*)?",
          // Logs, as Kafka's and ZooKeeper's tools write them to the terminal.
          "\\[?\\d{2,4}[-/]\\d\\d[-/]\\d\\d[ T][\\d:,.]+\\]? (\\[\\S*\\] - )?(DEBUG|INFO|WARN) .*",
          "(SLF4J|log4j):(WARN)? .*",
          // kafka-consumer-groups and ConsumerOffsetChecker.
          "(Note|Warning): .*",
          "Consumer group ['`].* (has no active members|is rebalancing)\\.?",
          "Could not fetch offset .* missing offset data.*",
          // zkCli.
          "Connecting to \\S+|Welcome to ZooKeeper!|JLine support is .*|WATCHER::|WatchedEvent .*",
          "([cmp]Zxid|[cm]time|(cv|dataV|aclV)ersion|ephemeralOwner|dataLength|numChildren) = .*");

  private ShellOutputFilter() {}

  static String withoutComments(String text) {
    return COMMENT.matcher(text).replaceAll("");
  }

  static String withoutTools(String text) {
    return OF_TOOLS.matcher(text).replaceAll("");
  }

  private static Pattern line(String... forms) {
    return Pattern.compile("(?md)^[ \\t]*+(?:" + String.join("|", forms) + ")[ \\t]*$");
  }
}
