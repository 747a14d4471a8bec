package dev.rollcall.model.findings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What lies behind a failure. */
public final class Causes {
  private static final int MAX_DEPTH = 20;

  /** The JDK's and Kafka's. They quote the word that they stumble on, which may be a password. */
  private static final Pattern JAAS_PARSER =
      Pattern.compile("(security\\.provider\\.ConfigFile|common\\.security\\.JaasConfig)\\b");

  private static final Pattern LINE = Pattern.compile("Configuration Error:\\s+Line (\\d+):");

  private Causes() {}

  /** The failure and its causes, the deepest last. */
  public static List<Throwable> of(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable cause = failure;
        cause != null && chain.size() <= MAX_DEPTH;
        cause = cause.getCause()) {
      chain.add(cause);
    }
    return chain;
  }

  public static Throwable root(Throwable failure) {
    List<Throwable> chain = of(failure);
    return chain.get(chain.size() - 1);
  }

  /** Whether a JAAS line or file could not be parsed. */
  public static boolean isBrokenJaas(Throwable failure) {
    Throwable root = root(failure);
    return !(root instanceof Error)
        && !String.valueOf(root.getMessage())
            .matches("(?s).*(such file or directory|Permission denied)\\)?")
        && Arrays.stream(root.getStackTrace())
            .anyMatch(frame -> JAAS_PARSER.matcher(frame.getClassName()).find());
  }

  static String brokenJaas(Throwable failure) {
    Matcher line = LINE.matcher(String.valueOf(root(failure).getMessage()));
    return "the JAAS login cannot be parsed"
        + (line.lookingAt() ? " at line " + line.group(1) + " of its file" : "")
        + ": check its quotes, equals signs and semicolons";
  }
}
