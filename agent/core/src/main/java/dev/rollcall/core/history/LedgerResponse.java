package dev.rollcall.core.history;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import java.util.Collections;
import java.util.List;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** What came of loading one ledger entry. */
@ToString
public final class LedgerResponse {

  public @Nullable LedgerEntry entry;

  /** Why the stored entry cannot be read, if it is torn or newer. */
  public @Nullable String unusable;

  /**
   * The other jobs' entries for this cluster and topic, the one last heard of first. They may be
   * ten checks old or more, and there are none if the ledger gave no listing.
   */
  public List<ListedEntry> otherJobs = Collections.emptyList();

  public boolean newer;

  /** The ledger's own place in full, or empty if it is not known. */
  public String address = "";

  /** The entry's folder or node. */
  public String place = "";

  /** Why the ledger gave no answer. */
  public @Nullable String failure;
}
