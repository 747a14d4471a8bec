package dev.rollcall.store.ledger;

import dev.rollcall.model.ListedEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A ledger's entries for one topic. */
public final class Listing {
  /** The one that was heard of last comes first. */
  public final List<ListedEntry> entries = new ArrayList<>();

  /** By place, why an entry cannot be read, as a clause. */
  public final Map<String, String> unusable = new TreeMap<>();

  /** False while some jobs have not been looked at. */
  public boolean complete = true;

  /** How many jobs the ledger knows on the clusters that were looked at. */
  public int jobs;

  /** The keys that are still to be read. */
  final List<String> unread = new ArrayList<>();
}
