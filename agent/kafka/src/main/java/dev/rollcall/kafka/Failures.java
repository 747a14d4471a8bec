package dev.rollcall.kafka;

import dev.rollcall.model.findings.Words;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a client's failure into a clause for a finding, without the secrets that it may quote. */
final class Failures {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(password|secret|token|jaas|credential|keystore\\.key|user\\.info).*");
  private static final Pattern JAAS_WORD = Pattern.compile("[^\\s=;\"']+");
  private static final Pattern JAAS_SYNTAX =
      Pattern.compile(".*LoginModule|required|username|password|true|false");

  private final String cluster;
  private final List<String> secrets = new ArrayList<>();

  Failures(ClientSettings settings) {
    cluster = settings.clusterName();
    settings.forJavaClient().forEach((name, value) -> note(name, value.toString()));
    secrets.sort(Comparator.comparing(String::length).reversed());
  }

  /** Whether the failure, or a cause of it, has a class of this simple name. */
  static boolean is(Throwable failure, String simpleName) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < 20; depth++, cause = cause.getCause()) {
      for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getSimpleName().equals(simpleName)) {
          return true;
        }
      }
    }
    return false;
  }

  String clause(Throwable failure) {
    // ZooKeepers words its own failures too.
    if (failure instanceof LookupException
        || String.valueOf(failure.getMessage()).startsWith("ZooKeeper at ")) {
      return String.valueOf(failure.getMessage());
    }
    String brokers = "the brokers at " + cluster;
    if (failure instanceof InterruptedIOException
        || is(failure, "TimeoutException")
        || is(failure, "WakeupException")) {
      return brokers + " did not answer in time";
    }
    if (failure instanceof ConnectException || failure instanceof UnknownHostException) {
      return brokers + " cannot be reached (" + Words.cause(failure) + ")";
    }
    String cause = Words.cause(failure);
    for (String secret : secrets) {
      cause = cause.replaceAll(standingAlone(secret), "[hidden]");
    }
    if (is(failure, "TopicAuthorizationException")) {
      return "this login lacks the DESCRIBE right on the topic (" + cause + ")";
    }
    if (is(failure, "GroupAuthorizationException")) {
      return "this login lacks the DESCRIBE right on the group (" + cause + ")";
    }
    return "asking " + brokers + " failed (" + cause + ")";
  }

  /** A very short secret would otherwise be given away by the words that it is cut out of. */
  private static String standingAlone(String secret) {
    String quoted = Pattern.quote(secret);
    return secret.length() > 3 ? quoted : "(?<!\\w)" + quoted + "(?!\\w)";
  }

  private void note(String name, String value) {
    if (!SECRET_NAME.matcher(name).matches() || value.isEmpty()) {
      return;
    }
    secrets.add(value);
    // The JAAS parser quotes the word at which it gave up, which may be a part of a password.
    Matcher words = JAAS_WORD.matcher(value);
    while (words.find()) {
      if (!JAAS_SYNTAX.matcher(words.group()).matches()) {
        secrets.add(words.group());
      }
    }
  }
}
