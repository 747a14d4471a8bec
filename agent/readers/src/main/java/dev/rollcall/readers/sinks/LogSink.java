package dev.rollcall.readers.sinks;

import dev.rollcall.boot.StandardError;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.support.reflect.Reflect;
import java.util.Enumeration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes findings through the job's own SLF4J, and to standard error what that would drop. */
public final class LogSink implements FindingSink {
  @Override
  public void found(Origin origin, Finding finding) {
    if (finding.isForTheFileOnly()) {
      return;
    }
    boolean logged = false;
    boolean hasLogger = false;
    try {
      Object logger = loggerOf(origin);
      hasLogger = logger != null;
      logged =
          logger != null && log(Reflect.load(origin.loader(), "org.slf4j.Logger"), logger, finding);
    } catch (RuntimeException | LinkageError noUsableSlf4j) {
      hasLogger = false;
    }
    if (!logged && (!hasLogger || finding.level() != Level.INFO)) {
      StandardError.print(finding.level().name(), finding.line());
    }
  }

  private static @Nullable Object loggerOf(Origin origin) {
    ClassLoader loader = origin.loader();
    if (loader == null) {
      return null;
    }
    Class<?> factory = Reflect.load(loader, "org.slf4j.LoggerFactory");
    Object logger = Reflect.callStatic(factory, "getLogger", "rollcall");
    return logger.getClass().getSimpleName().equals("NOPLogger") ? null : logger;
  }

  /** Through the interface, since a binding may be newer than the API that it runs on. */
  private static boolean log(Class<?> face, Object logger, Finding finding) {
    String level = finding.level().name().toLowerCase(Locale.ROOT);
    String isEnabled = "is" + finding.level().name().charAt(0) + level.substring(1) + "Enabled";
    if (!Boolean.TRUE.equals(Reflect.callAs(face, logger, isEnabled)) || lacksAppender(logger)) {
      return false;
    }
    Reflect.callAs(face, logger, level, finding.line());
    return true;
  }

  /** An unconfigured Log4j 1 calls every level enabled, and then writes nowhere. */
  private static boolean lacksAppender(Object logger) {
    if (!logger.getClass().getSimpleName().matches("(Log4j|Reload4j)LoggerAdapter")) {
      return false;
    }
    for (Object category = Reflect.get(logger, "logger");
        category != null;
        category = Reflect.callOrNull(category, "getParent")) {
      if (((Enumeration<?>) Reflect.call(category, "getAllAppenders")).hasMoreElements()) {
        return false;
      }
    }
    return true;
  }
}
