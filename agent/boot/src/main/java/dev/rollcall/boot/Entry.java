package dev.rollcall.boot;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the JVM calls. The build marks this one class as Java 7 bytecode, so that an old JVM gets a
 * sentence rather than an abort. It must use nothing that Java 7 lacks.
 */
public final class Entry {
  private static final int COULD_NOT_CHECK = 2;

  private Entry() {}

  /** Called for {@code -javaagent}. */
  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    start(arguments, instrumentation, false);
  }

  /** Called when the agent is loaded into a running JVM. */
  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
    start(arguments, instrumentation, true);
  }

  /** Called for {@code java -jar}. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    if (refusesThisJava()) {
      System.exit(COULD_NOT_CHECK);
    }
    Launcher.runCommandLine(arguments);
  }

  private static void start(@Nullable String arguments, Instrumentation jvm, boolean late) {
    try {
      if (!refusesThisJava()) {
        Launcher.start(arguments == null ? "" : arguments, jvm, late);
      }
    } catch (Throwable failure) {
      // Whatever leaves premain aborts the JVM.
      // The format is a constant, so this needs no other class of the jar.
      System.err.printf(
          Locale.ROOT,
          StandardError.FORMAT,
          System.currentTimeMillis(),
          "WARN",
          "CHECK_FAILED Rollcall could not start and is off: " + failure);
    }
  }

  private static boolean refusesThisJava() {
    String version = System.getProperty("java.specification.version");
    if (!"1.7".equals(version)) {
      return false;
    }
    System.err.println("Rollcall needs Java 8 or newer. This is Java 7, so it checks nothing.");
    return true;
  }
}
