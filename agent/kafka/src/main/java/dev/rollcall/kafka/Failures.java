package dev.rollcall.kafka;

import dev.rollcall.model.findings.Causes;
import dev.rollcall.model.findings.Words;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Puts a client's failure into a clause for a finding, without the secrets that it may quote. */
@RequiredArgsConstructor
final class Failures {
  /** As a class loader, Java 8, later Javas and Kafka say it. */
  private static final Pattern MISSING_CLASS =
      Pattern.compile(
          "(?:^(?:ClassNotFoundException|NoClassDefFoundError): |LoginModule class: "
              + "|No LoginModule found for |: Class (?=\\S+ could not be found))"
              + "((?:\\w+[./])+[\\w$]+)");

  private final ClientSettings settings;

  /** Whether the failure, or a cause of it, has a class of this simple name. */
  static boolean is(Throwable failure, String simpleName) {
    for (Throwable cause : Causes.of(failure)) {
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
    String brokers = "the brokers at " + settings.clusterName();
    if (failure instanceof InterruptedIOException
        || is(failure, "TimeoutException")
        || is(failure, "WakeupException")) {
      return brokers + " did not answer in time";
    }
    if (failure instanceof ConnectException || failure instanceof UnknownHostException) {
      return brokers + " cannot be reached (" + Words.cause(failure) + ")";
    }
    Secrets secrets = new Secrets(settings);
    String missing = missingClass(failure);
    if (missing != null && !secrets.contain(missing)) {
      return "the class " + missing + " is not on the class path";
    }
    String cause = cause(failure, secrets);
    if (is(failure, "TopicAuthorizationException")) {
      return "this login lacks the DESCRIBE right on the topic (" + cause + ")";
    }
    if (is(failure, "GroupAuthorizationException")) {
      return "this login lacks the DESCRIBE right on the group (" + cause + ")";
    }
    return "asking " + brokers + " failed (" + cause + ")";
  }

  private static @Nullable String missingClass(Throwable failure) {
    Matcher named = MISSING_CLASS.matcher(Words.cause(failure));
    return named.find() ? named.group(1).replace('/', '.') : null;
  }

  /** It leaves out a whole text, since what is cut out of a known one is easily guessed. */
  private static String cause(Throwable failure, Secrets secrets) {
    String cause = Words.cause(failure);
    if (Causes.isBrokenJaas(failure)) {
      return cause;
    }
    Throwable root = Causes.root(failure);
    String name = root.getClass().getSimpleName();
    // A login module's own failure comes with its whole stack trace.
    String text = cause.substring(name.length()).replaceAll("(?s)\\s+at \\S+\\(.*", "");
    if (Arrays.stream(root.getStackTrace())
        .anyMatch(frame -> frame.getClassName().contains(".oauthbearer."))) {
      // Kafka quotes tokens, and the answers that hold them, in brackets.
      text = text.replaceAll("(?s)\\s*[({\\[].*", "");
    }
    boolean readsSecrets = is(failure, "LoginException") || is(failure, "ConfigException");
    return secrets.showIn(text) || (readsSecrets && !secrets.areKnown())
        ? name + ", whose text may hold a secret"
        : name + text;
  }
}
