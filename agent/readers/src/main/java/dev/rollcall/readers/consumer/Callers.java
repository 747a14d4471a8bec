package dev.rollcall.readers.consumer;

import dev.rollcall.core.reader.Caller;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells from a stack trace whose code is calling the consumer. Relocated copies match too. */
final class Callers {
  /** These count anywhere on the stack, since they let the job's code make their consumer. */
  private static final Pattern FRAMEWORK =
      Pattern.compile(
          "\\bapache\\.(spark\\.(streaming|sql)\\.kafka010|flink\\.(connector|streaming\\.connectors)\\.kafka"
              + "|kafka\\.(streams\\.processor\\.internals|connect)|beam\\.sdk\\.io\\.kafka)\\.");

  private static final Pattern SELF_DISCOVERING =
      Pattern.compile(
          "\\b(apache\\.(storm|samza|druid|pinot)|io\\.(druid|trino|prestosql)|com\\.facebook\\.presto)\\.");
  private static final Pattern FIXED_LIST_LIBRARY =
      Pattern.compile("\\b(akka|apache\\.pekko)\\.kafka\\.internal\\.");

  /** What stands between a caller and the consumer: the agent, reflection, proxies, tracing. */
  private static final Pattern GO_BETWEEN =
      Pattern.compile(
          "^(java|jdk|sun|com\\.sun|scala|dev\\.rollcall|brave|io\\.opentelemetry|io\\.opentracing)\\."
              + "|\\.clients\\.consumer\\.KafkaConsumer$");

  /** Tracing code, which goes through a poll's result before the job gets it. */
  private static final Pattern POLL_WRAPPER =
      Pattern.compile(
          "\\b(brave|io\\.opentelemetry|io\\.opentracing)\\.|\\.clients\\.consumer\\.KafkaConsumer$");

  private Callers() {}

  /** Whether the job's call to {@code poll} has yet to return on this thread. */
  static boolean isInsidePoll() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(
            frame ->
                frame.getMethodName().equals("poll")
                    && POLL_WRAPPER.matcher(frame.getClassName()).find());
  }

  static Caller current() {
    return of(
        Arrays.stream(new Throwable().getStackTrace())
            .map(StackTraceElement::getClassName)
            .collect(Collectors.toList()));
  }

  /** Only the nearest caller counts as a library: a Storm bolt's own consumer is the job's. */
  static Caller of(List<String> classesFromTheTop) {
    if (classesFromTheTop.stream().anyMatch(name -> FRAMEWORK.matcher(name).find())) {
      return Caller.FRAMEWORK;
    }
    String nearest =
        classesFromTheTop.stream()
            .filter(name -> !GO_BETWEEN.matcher(name).find())
            .findFirst()
            .orElse("");
    if (SELF_DISCOVERING.matcher(nearest).find()) {
      return Caller.SELF_DISCOVERING;
    }
    if (FIXED_LIST_LIBRARY.matcher(nearest).find()) {
      return Caller.FIXED_LIST_LIBRARY;
    }
    return nearest.startsWith("org.apache.") ? Caller.UNKNOWN_LIBRARY : Caller.JOB;
  }
}
