package dev.rollcall.support.reflect;

import org.jspecify.annotations.Nullable;

/** A class of the job's is not as expected, or its code threw a checked exception. */
public final class ReflectionFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ReflectionFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
