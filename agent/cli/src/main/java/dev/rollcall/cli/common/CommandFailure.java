package dev.rollcall.cli.common;

import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** An expected failure. The user sees its message, one sentence with the cause, and no trace. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What to choose from, a line each. */
  @Getter private final String[] choices;

  public CommandFailure(String sentence) {
    this(sentence, null);
  }

  public CommandFailure(String sentence, @Nullable Throwable cause, String... choices) {
    super(sentence, cause);
    this.choices = choices;
  }
}
