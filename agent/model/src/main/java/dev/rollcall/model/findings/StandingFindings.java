package dev.rollcall.model.findings;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The findings of one stream that somebody has been told of, and that have not been withdrawn. */
public final class StandingFindings {
  private final Map<String, Finding> byKey = new LinkedHashMap<>();

  /** Returns the finding that it replaces, if any. */
  public @Nullable Finding put(Finding finding) {
    return byKey.put(finding.key(), finding);
  }

  public void remove(Finding finding) {
    byKey.remove(finding.key());
  }

  public List<Finding> all() {
    return new ArrayList<>(byKey.values());
  }

  /** Those that stand here, and have no successor among these. */
  public List<Finding> absentFrom(Collection<Finding> current) {
    Map<String, Finding> gone = new TreeMap<>(byKey);
    current.forEach(finding -> gone.remove(finding.key()));
    return new ArrayList<>(gone.values());
  }

  /** Whether the finding is new, or fails a comparison with the one that stands in its place. */
  public boolean lacks(Finding current, BiPredicate<Finding, Finding> isAsGood) {
    Finding told = byKey.get(current.key());
    return told == null || !isAsGood.test(told, current);
  }
}
