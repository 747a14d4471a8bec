package dev.rollcall.core;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.rules.Shards;
import dev.rollcall.core.rules.Shards.Shard;
import dev.rollcall.core.rules.ShareFindings;
import dev.rollcall.core.rules.TopicAssignment;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The other jobs that the ledger shows on one topic, and what falls between them and this one. */
@RequiredArgsConstructor
final class OtherJobs {
  /** The new partitions that its share leaves out, and that no job is known to read. */
  final Set<Integer> unread = new TreeSet<>();

  private final TopicState topic;

  /** A listing that fails says nothing of a job, so only time forgets one. */
  private final Map<String, ListedEntry> heard = new HashMap<>();

  private List<Shard> partners = Collections.emptyList();

  /** Partitions from this one up are new, and may have no reader. */
  private int accountedFor = Integer.MAX_VALUE;

  void listed(List<ListedEntry> entries) {
    entries.forEach(entry -> heard.put(entry.job(), entry));
  }

  private Collection<ListedEntry> all() {
    return heard.values();
  }

  void recall(LedgerEntry entry) {
    accountedFor = Math.min(accountedFor, entry.count());
  }

  /** Returns what is read twice, or by nobody. Puts the shares of any partners in the supply. */
  List<Finding> decide(
      Decision decision, TopicInfo known, SiblingGroup family, TopicAssignment assignment) {
    List<Finding> findings = new ArrayList<>();
    unread.clear();
    if (topic.readerType().subscribes() || !family.speaks() || topic.ledger.isLoading()) {
      return findings;
    }
    findPartners(decision, known, family, assignment);
    Optional.ofNullable(overlap(family, assignment)).ifPresent(findings::add);
    Set<Integer> outgrown = outgrown(decision, known, family);
    Share share = decision.settings.shareOf(topic.name);
    if (share != null && !outgrown.isEmpty()) {
      unread.addAll(outgrown);
      findings.add(ShareFindings.outgrown(share, known.count(), unread, known.unread(unread)));
    }
    return findings;
  }

  private void findPartners(
      Decision decision, TopicInfo known, SiblingGroup family, TopicAssignment assignment) {
    Set<Integer> own = family.supplied.keySet();
    boolean chosen =
        decision.settings.insistsOn(topic.name) || decision.settings.shareOf(topic.name) != null;
    partners = chosen ? Collections.emptyList() : Shards.disjoint(own, all(), decision.now);
    if (!partners.isEmpty()) {
      List<Shard> shards = new ArrayList<>(partners);
      shards.add(new Shard(topic.reader.spec.job, own, family.held));
      assignment.job(topic.reader.spec.job).split(Shards.split(topic.name, known.count(), shards));
    }
  }

  /** The finding for partitions that were added before a partner showed up, or null. */
  private @Nullable Finding overlap(SiblingGroup family, TopicAssignment assignment) {
    Set<Integer> twice = new TreeSet<>();
    List<String> jobs = new ArrayList<>();
    for (Shard partner : partners) {
      if (!Collections.disjoint(partner.own(), family.held)) {
        partner.own().stream().filter(family.held::contains).forEach(twice::add);
        jobs.add(partner.job());
      }
    }
    return twice.isEmpty() ? null : ShareFindings.overlap(assignment, twice, jobs);
  }

  /**
   * The new partitions that a fixed share leaves out, and that no other shard is known to read. The
   * ledger keeps them new, also for a job that is still to get its share.
   */
  private Set<Integer> outgrown(Decision decision, TopicInfo known, SiblingGroup family) {
    Share share = decision.settings.shareOf(topic.name);
    Set<Integer> left = new TreeSet<>();
    if (share == null ? !partners.isEmpty() : !share.followsGrowth()) {
      for (int number = accountedFor; number < known.count(); number++) {
        if (!family.held.contains(number) && (share == null || !share.contains(number))) {
          left.add(number);
        }
      }
      // A job that reads this one's partitions too does other work.
      Shards.alive(all(), decision.now).stream()
          .filter(other -> Collections.disjoint(other.own(), family.held))
          .forEach(other -> left.removeAll(other.held()));
    }
    accountedFor = left.isEmpty() ? known.count() : accountedFor;
    topic.progress.keepCountAt(accountedFor);
    return left;
  }
}
