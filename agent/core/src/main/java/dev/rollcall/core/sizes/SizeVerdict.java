package dev.rollcall.core.sizes;

import dev.rollcall.model.findings.Finding;
import java.util.List;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What the size rules found, and the fetch size that they ask for. */
@Getter
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class SizeVerdict {

  /** What holds now or, if there is a raise, once it is applied. */
  private final List<Finding> findings;

  /** The fetch size to set, or 0 to leave it. */
  private final long raiseTo;

  /** What to announce once the raise is applied. */
  private final @Nullable Finding raised;
}
