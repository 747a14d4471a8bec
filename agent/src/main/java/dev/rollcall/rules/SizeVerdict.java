package dev.rollcall.rules;

import dev.rollcall.findings.Finding;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the size rules found, and the fetch size that they ask for. */
public final class SizeVerdict {
  private final List<Finding> findings;
  private final long raiseTo;
  private final @Nullable Finding raised;

  SizeVerdict(List<Finding> findings, long raiseTo, @Nullable Finding raised) {
    this.findings = Collections.unmodifiableList(findings);
    this.raiseTo = raiseTo;
    this.raised = raised;
  }

  /** What holds now or, if there is a raise, once it is applied. */
  public List<Finding> findings() {
    return findings;
  }

  /** The fetch size to set, or 0 to leave it. */
  public long raiseTo() {
    return raiseTo;
  }

  /** What to announce once the raise is applied. */
  public @Nullable Finding raised() {
    return raised;
  }
}
