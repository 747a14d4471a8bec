package dev.rollcall.readers.observed;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks for a library among the callers of this thread. */
public final class Stacks {
  private Stacks() {}

  /** The part of the nearest class's name that the pattern finds, or null. */
  public static @Nullable String find(Pattern library) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      Matcher match = library.matcher(frame.getClassName());
      if (match.find()) {
        return match.group();
      }
    }
    return null;
  }
}
