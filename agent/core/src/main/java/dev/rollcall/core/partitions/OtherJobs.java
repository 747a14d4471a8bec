package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.partitions.Shards.Shard;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import lombok.Getter;

/** The other jobs that the ledger shows on one topic, and what falls between them and this one. */
public final class OtherJobs {
  /** The new partitions that its share leaves out, and that no job is known to read. */
  @Getter private final Set<Integer> unread = new TreeSet<>();

  /** A listing that fails says nothing of a job, so only time forgets one. */
  private final Map<String, ListedEntry> heard = new HashMap<>();

  /** Partitions from this one up are new, and may have no reader. */
  private int accountedFor = Integer.MAX_VALUE;

  /** A decision that tells what is read twice or by nobody, and what later steps need. */
  public static final class Result {
    public final Decision decision = new Decision();

    /** A share for this job and each that it seems to split the topic with, by their names. */
    public final Map<String, Share> split = new LinkedHashMap<>();

    /** The ledger's count must not pass this, so that the next run knows the rest as new. */
    public int highestLedgerCount = Integer.MAX_VALUE;
  }

  public void listed(List<ListedEntry> entries) {
    entries.forEach(entry -> heard.put(entry.job(), entry));
  }

  public void recall(LedgerEntry entry) {
    accountedFor = Math.min(accountedFor, entry.count());
  }

  public Result decide(
      TopicView topic, TopicInfo known, SiblingGroup siblings, LedgerStatus ledger) {
    Result result = new Result();
    unread.clear();
    if (topic.type().subscribes() || !siblings.speaksThrough(topic) || ledger.isLoading()) {
      return result;
    }
    Share share = topic.share();
    Set<Integer> own = siblings.supplied().keySet();
    boolean chosen = topic.settings().insistsOn(topic.name()) || share != null;
    List<Shard> partners =
        chosen || heard.isEmpty()
            ? Collections.emptyList()
            : Shards.disjoint(own, heard.values(), topic.reader().now());
    if (!partners.isEmpty()) {
      List<Shard> shards = new ArrayList<>(partners);
      shards.add(new Shard(topic.spec().job, own, siblings.held()));
      result.split.putAll(Shards.split(topic.name(), known.count(), shards));
    }
    TopicAssignment assignment =
        TopicAssignment.of(topic, known.count(), siblings.held())
            .job(topic.spec().job)
            .split(result.split);
    overlap(partners, assignment).ifPresent(result.decision.conditions::add);
    boolean mayOutgrow = share == null ? !partners.isEmpty() : !share.followsGrowth();
    Set<Integer> outgrown = mayOutgrow ? outgrown(topic, assignment) : Collections.emptySet();
    accountedFor = outgrown.isEmpty() ? known.count() : accountedFor;
    result.highestLedgerCount = accountedFor;
    if (share != null && !outgrown.isEmpty()) {
      unread.addAll(outgrown);
      result.decision.conditions.add(
          ShareFindings.outgrown(share, assignment, unread, known.unread(unread)));
    }
    return result;
  }

  /** The finding for partitions that were added before a partner showed up. */
  private static Optional<Finding> overlap(List<Shard> partners, TopicAssignment assignment) {
    Set<Integer> twice = new TreeSet<>();
    List<String> jobs = new ArrayList<>();
    for (Shard partner : partners) {
      if (!Collections.disjoint(partner.own(), assignment.held)) {
        partner.own().stream().filter(assignment.held::contains).forEach(twice::add);
        jobs.add(partner.job());
      }
    }
    return twice.isEmpty()
        ? Optional.empty()
        : Optional.of(ShareFindings.overlap(assignment, twice, jobs));
  }

  /** The new partitions that the job leaves out, and that no other shard is known to read. */
  private Set<Integer> outgrown(TopicView topic, TopicAssignment assignment) {
    Share share = topic.share();
    Set<Integer> left = new TreeSet<>();
    for (int number = accountedFor; number < assignment.count; number++) {
      if (!assignment.held.contains(number) && (share == null || !share.contains(number))) {
        left.add(number);
      }
    }
    // A job that reads this one's partitions too does other work.
    Shards.alive(heard.values(), topic.reader().now()).stream()
        .filter(other -> Collections.disjoint(other.own(), assignment.held))
        .forEach(other -> left.removeAll(other.held()));
    return left;
  }
}
