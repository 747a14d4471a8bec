package dev.rollcall.harness;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A finding as it appears in a job's output. */
public record Finding(String code, String text) {
  private static final Pattern LINE =
      Pattern.compile("\\brollcall(?::| -) ([A-Z]{2,}(?:_[A-Z]+)*) (.*)");

  static Optional<Finding> in(String line) {
    Matcher match = LINE.matcher(line);
    return match.find()
        ? Optional.of(new Finding(match.group(1), match.group(2)))
        : Optional.empty();
  }

  public boolean isAbout(Topic topic) {
    return text.contains(topic.name());
  }
}
