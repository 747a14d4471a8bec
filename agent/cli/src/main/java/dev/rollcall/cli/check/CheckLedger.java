package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.history.Resumption;
import dev.rollcall.model.Boundaries;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.ledger.Ledgers;
import dev.rollcall.store.ledger.Listing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ledger entry that belongs to a job's offsets. To take another job's would skip records,
 * so a likeness is not enough: it takes a name, or the very same offsets.
 */
@RequiredArgsConstructor
final class CheckLedger {
  private final CheckOptions options;
  private final Settings settings;
  private final List<StoredOffsets> allJobs;

  /** The cluster's names, as a job might have them. */
  private final Set<String> addresses;

  private final Map<String, Listing> listings = new HashMap<>();

  /** What the ledger has on one job and topic. */
  static final class Match {
    @Nullable ListedEntry entry;

    /** Why an entry that may be this job's is not taken, as a sentence. */
    @Nullable String doubt;

    final List<ListedEntry> otherJobs = new ArrayList<>();

    LedgerResponse answer(boolean withEntry) {
      LedgerResponse answer = new LedgerResponse();
      answer.otherJobs = otherJobs;
      if (withEntry && entry != null) {
        answer.entry = entry.entry();
        answer.place = entry.place();
      }
      return answer;
    }
  }

  Match match(StoredOffsets stored, String topic, TopicLayout layout) {
    Match match = new Match();
    String place = settings.ledger();
    // A checkpoint keeps what was added.
    if (place == null || stored.kind() == StoredOffsets.Kind.CHECKPOINT) {
      return match;
    }
    Listing listing = listings.computeIfAbsent(topic, any -> list(place, topic));
    List<ListedEntry> entries =
        those(listing.entries, each -> !hasIds(each, layout) || isOfThisCluster(each, layout));
    String name = options.job == null ? stored.job() : options.job;
    List<ListedEntry> named =
        those(entries, each -> withoutSlot(each.job()).equals(withoutSlot(name)));
    List<ListedEntry> same = those(entries, each -> standsAt(each, stored, topic));
    List<ListedEntry> taken = those(named, same::contains);
    if (taken.isEmpty()) {
      taken = those(named, each -> isOfThisCluster(each, layout));
      taken.sort(Comparator.comparing(each -> !hasItsPartitions(each, stored, topic)));
    }
    if (taken.isEmpty()
        && options.job == null
        && same.size() == 1
        && isOnlyFit(same.get(0), topic)) {
      taken = same;
    }
    match.entry = taken.isEmpty() ? null : taken.get(0);
    String own = withoutSlot(match.entry == null ? name : match.entry.job());
    match.otherJobs.addAll(
        those(
            entries,
            each -> isOfThisCluster(each, layout) && !withoutSlot(each.job()).equals(own)));
    if (match.entry == null) {
      match.doubt =
          options.job == null
              ? doubtAbout(those(entries, each -> mayBeOf(each, stored, topic)), listing, topic)
              : noEntry(named, entries, listing, topic);
    }
    return match;
  }

  /** Where the added partitions go on beside these offsets. The operator vouches for the job. */
  static Map<Partition, Long> resumed(LedgerEntry entry, Map<Integer, Long> stored, String topic) {
    Boundaries boundaries = entry.boundaries();
    if (boundaries.all().isEmpty()) {
      return reached(entry, topic);
    }
    Map<Integer, Long> offsets =
        new TreeMap<>(Resumption.of(boundaries.withEnded(true), stored).offsets());
    offsets.keySet().retainAll(entry.added().keySet());
    return Partitions.of(topic, offsets);
  }

  /** How far the job has processed each partition that the agent added, where it knows. */
  private static Map<Partition, Long> reached(LedgerEntry entry, String topic) {
    Map<Integer, Long> reached = new TreeMap<>(entry.added());
    // After a failed batch the offset stays behind, and only the account goes on.
    reached.replaceAll(
        (number, offset) ->
            entry.account().of(OffsetOutcome.PROCESSED, number).list().stream()
                .mapToLong(OffsetRange::until)
                .reduce(offset, Math::max));
    reached.values().removeIf(offset -> offset == LedgerEntry.NO_OFFSET);
    return Partitions.of(topic, reached);
  }

  /** Whether the job has read more than these offsets show. */
  static boolean isAhead(ListedEntry listed, StoredOffsets stored, String topic) {
    Map<Partition, Long> offsets = stored.offsets();
    return reached(listed.entry(), topic).entrySet().stream()
        .anyMatch(each -> each.getValue() > offsets.getOrDefault(each.getKey(), 0L));
  }

  private Listing list(String place, String topic) {
    try {
      return Ledgers.entriesOf(place, topic, settings.timeoutMillis());
    } catch (IOException unreachable) {
      Listing none = new Listing();
      none.unusable.put(place, String.valueOf(unreachable.getMessage()));
      return none;
    }
  }

  private @Nullable String doubtAbout(List<ListedEntry> likely, Listing listing, String topic) {
    return likely.isEmpty()
        ? unread(listing)
        : String.format(
            "The ledger has more of %s as read than these offsets show, by %s, whose offsets these"
                + " may be.",
            topic, namesOf(likely));
  }

  private String noEntry(
      List<ListedEntry> named, List<ListedEntry> all, Listing listing, String topic) {
    if (!named.isEmpty()) {
      return String.format(
          "The ledger's entry of %s for %s is for the cluster %s, which is not known to be this one"
              + " (give --bootstrap-server as the job does).",
          namesOf(named), topic, named.get(0).cluster());
    }
    return String.format(
        "The ledger in %s has no entry of job '%s' for %s%s.%s",
        settings.ledger(),
        options.job,
        topic,
        all.isEmpty() ? "" : ", only of " + namesOf(all),
        unread(listing) == null ? "" : " " + unread(listing));
  }

  private static @Nullable String unread(Listing listing) {
    return listing.unusable.entrySet().stream()
        .map(each -> "The ledger cannot be read in " + each.getKey() + ": " + each.getValue() + ".")
        .findFirst()
        .orElse(listing.complete ? null : "The ledger was too large to be read whole.");
  }

  private boolean isOnlyFit(ListedEntry entry, String topic) {
    return allJobs.stream().filter(job -> standsAt(entry, job, topic)).count() == 1;
  }

  private boolean isOfThisCluster(ListedEntry listed, TopicLayout layout) {
    return hasIds(listed, layout)
        ? Objects.equals(layout.id(), listed.entry().topicId())
        : !Collections.disjoint(addresses, Arrays.asList(listed.cluster().split(",", -1)));
  }

  private static boolean hasIds(ListedEntry listed, TopicLayout layout) {
    return layout.id() != null && listed.entry().topicId() != null;
  }

  private static boolean mayBeOf(ListedEntry listed, StoredOffsets stored, String topic) {
    return hasItsPartitions(listed, stored, topic) && isAhead(listed, stored, topic);
  }

  private static boolean hasItsPartitions(ListedEntry listed, StoredOffsets stored, String topic) {
    return stored
        .offsets()
        .keySet()
        .containsAll(Partitions.of(topic, listed.entry().own()).keySet());
  }

  /** Jobs that have read nothing yet are all alike. */
  private static boolean standsAt(ListedEntry listed, StoredOffsets stored, String topic) {
    Map<Partition, Long> own = Partitions.of(topic, listed.entry().own());
    return own.values().stream().anyMatch(offset -> offset > 0)
        && stored.offsets().entrySet().containsAll(own.entrySet());
  }

  private static String namesOf(List<ListedEntry> entries) {
    Set<String> names = new TreeSet<>();
    entries.forEach(each -> names.add("'" + each.job() + "'"));
    return (names.size() == 1 ? "job " : "jobs ") + Words.list(names);
  }

  private static String withoutSlot(String job) {
    return job.replaceFirst("#\\d+$", "");
  }

  private static List<ListedEntry> those(List<ListedEntry> entries, Predicate<ListedEntry> test) {
    return entries.stream().filter(test).collect(Collectors.toCollection(ArrayList::new));
  }
}
