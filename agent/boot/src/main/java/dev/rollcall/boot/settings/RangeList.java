package dev.rollcall.boot.settings;

import java.util.Collections;
import java.util.List;
import lombok.Value;
import lombok.With;

/** The value of {@code rollcall.replay} or {@code rollcall.accept}. */
@Value
public class RangeList {
  public static final RangeList NONE = new RangeList(Collections.<NamedRange>emptyList(), false, 0);

  List<NamedRange> ranges;

  /** Whether it asks for every range that the agent saw the job pass. */
  boolean hasSkipped;

  /** It changes with the text, and with each attach that gives the setting. */
  @With int token;

  public boolean isEmpty() {
    return ranges.isEmpty() && !hasSkipped;
  }
}
