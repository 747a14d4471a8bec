package dev.rollcall.core;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.rules.AccountFindings;
import dev.rollcall.core.rules.LedgerFindings;
import dev.rollcall.core.rules.LedgerRules;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Finding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Connects one topic's {@link Progress} with its entry in the ledger. */
final class LedgerState {
  /** The partition count in a valid entry from an earlier run, or 0. */
  int earlierCount;

  /** Its family's slot when it was first judged. */
  int slot;

  private final TopicState topic;
  private @Nullable String job;
  private @Nullable LedgerResponse answer;
  private @Nullable LedgerEntry saved;
  private boolean slotKnown;
  private boolean needed;
  private boolean postponed;
  private boolean due = true;
  private boolean inFlight;
  private boolean askedToWrite;
  private boolean lastTryFailed;
  private boolean recalled;
  private boolean recalledToWrite;

  private boolean writable;
  private boolean writeFailed;
  private boolean hasWritten;

  LedgerState(TopicState topic) {
    this.topic = topic;
  }

  /** Whether the ledger may still tell something about earlier runs. */
  boolean isOpenQuestion() {
    return needed && !(recalled && (recalledToWrite || !topic.reader.core.settings.repairs()));
  }

  /** Whether its answer is still to come, and no try has failed. */
  boolean isLoading() {
    return isOpenQuestion() && !lastTryFailed && !postponed;
  }

  /** No answer is taken in until the family has settled, so no job may wait for one. */
  void postpone() {
    postponed = true;
  }

  /** The count in an entry that has not been compared with the cluster yet. */
  int unconfirmedCount() {
    return answer == null || answer.entry == null || recalled ? 0 : answer.entry.count();
  }

  /** Each check tries again what failed, and looks whether another job has shown up. */
  void checked() {
    due = true;
    saved = writeFailed ? null : saved;
  }

  void answered(LedgerResponse loaded) {
    answer = inFlight ? loaded : null;
    inFlight = false;
    TopicInfo known = topic.snapshot;
    if (known != null && known.count() < unconfirmedCount()) {
      topic.doubtSnapshot(known);
    }
  }

  void written(@Nullable String failure) {
    writeFailed = failure != null;
    topic.reader.findings.set(
        topic.scope("write"),
        failure == null ? null : LedgerFindings.unwritable(topic.name, failure));
  }

  void decide(Decision decision, TopicInfo known, SiblingGroup family) {
    postponed = false;
    boolean homeless =
        decision.settings.ledgerLacksHome()
            && decision.settings.repairs()
            && topic.readerType().showsStarts()
            && family.speaks();
    topic.reader.findings.set(
        topic.scope("home"), homeless ? LedgerFindings.homeless(topic.name) : null);
    slot = slotKnown ? slot : family.slot;
    slotKnown = true;
    needed =
        decision.settings.ledger() != null && topic.readerType().showsStarts() && family.speaks();
    if (!needed) {
      return;
    }
    LedgerResponse loaded = answer;
    if (loaded != null && (!needsCommits(loaded) || topic.hasCommits(decision, 0, true))) {
      takeIn(loaded, known, family);
    }
    if (due
        && !inFlight
        && answer == null
        && (isOpenQuestion() || (writable && !topic.readerType().subscribes()))) {
      due = false;
      inFlight = true;
      askedToWrite = decision.settings.repairs();
      job = job != null ? job : freeName(family.slot);
      topic.reader.core.effects.loadEntry(
          topic.reader.spec, String.valueOf(decision.settings.ledger()), job, topic.name);
    }
    if (isOpenQuestion()) {
      decision.unfinished = true;
      decision.wantsRetry |= !inFlight;
    }
  }

  void save() {
    if (writable && topic.reader.core.settings.repairs()) {
      LedgerEntry entry =
          topic
              .progress
              .entry()
              .withAccount(topic.account.forLedger())
              .withBoundaries(topic.boundaries.recorded());
      if (entry.count() > 0 && !entry.equals(saved)) {
        saved = entry;
        hasWritten = true;
        topic.reader.core.effects.saveEntry(topic.reader.spec, topic.name, entry);
      }
    }
  }

  void release() {
    if (job != null) {
      topic.account.storeProgress();
      save();
      topic.reader.core.effects.releaseEntry(topic.reader.spec, topic.name);
    }
    job = null;
    saved = null;
    needed = false;
    inFlight = false;
    writable = false;
    recalledToWrite = false;
  }

  /** Tells that the job has started without these again, which an earlier run had added. */
  Finding storeDrops(List<PartitionState> dropped) {
    String place = String.valueOf(topic.reader.core.settings.ledger());
    return AccountFindings.storeDrops(
        topic.name, topic.readerType(), dropped, place, String.valueOf(job));
  }

  /** Readers of one JVM that each read the topic for themselves need an entry each. */
  private String freeName(int slot) {
    Set<String> taken = new HashSet<>();
    for (ReaderState kin : topic.reader.core.kinOf(topic.reader)) {
      Optional.ofNullable(kin.topics.get(topic.name))
          .map(same -> same.ledger.job)
          .ifPresent(taken::add);
    }
    return IntStream.concat(IntStream.of(slot), IntStream.rangeClosed(0, taken.size()))
        .mapToObj(each -> topic.reader.spec.job + (each == 0 ? "" : "#" + (each + 1)))
        .filter(name -> !taken.contains(name))
        .findFirst()
        .get();
  }

  private void takeIn(LedgerResponse loaded, TopicInfo known, SiblingGroup family) {
    ActiveFindings findings = topic.reader.findings;
    answer = null;
    lastTryFailed = loaded.failure != null;
    topic.others.listed(loaded.otherJobs);
    findings.set(
        topic.scope("reach"),
        loaded.failure == null ? null : LedgerFindings.unreachable(topic.name, loaded.failure));
    if (isOpenQuestion() && loaded.failure == null) {
      recall(loaded, known, family);
    }
  }

  private void recall(LedgerResponse loaded, TopicInfo known, SiblingGroup family) {
    // Where the topic was excluded for a while, the entry is this run's own.
    LedgerEntry entry = hasWritten ? null : loaded.entry;
    String whyVoid =
        entry == null
            ? loaded.unusable
            : LedgerRules.whyRecreated(entry, known.layout, known.bounds);
    if (whyVoid != null) {
      if (entry != null && !recalled) {
        topic.account.recording.recreated(topic.reader.joinedAt);
      }
      topic.reader.findings.announce(
          LedgerFindings.unused(topic.name, whyVoid, loaded.newer, loaded.place));
    } else if (entry != null) {
      recall(entry, family);
    }
    writable = askedToWrite && !loaded.newer;
    recalled = true;
    recalledToWrite = askedToWrite;
  }

  private void recall(LedgerEntry entry, SiblingGroup family) {
    if (askedToWrite) {
      keepPace(entry);
    }
    earlierCount = entry.count();
    topic.narrowing.recall(entry);
    topic.others.recall(entry);
    topic.progress.recall(entry, family.supplied.keySet(), topic.reader.spec.recovered);
    topic.boundaries.recall(entry);
    topic.account.recall(entry, goesOnFrom(entry, family));
  }

  /** A checkpoint redoes its batches, and a job that was rewound means to read again. */
  private boolean goesOnFrom(LedgerEntry entry, SiblingGroup family) {
    Map<Integer, Long> starts = new HashMap<>(family.supplied);
    if (topic.readerType().resumesFromLedger() && !topic.reader.spec.resetSkips) {
      starts.putAll(topic.boundaries.ownStarts());
    }
    Share share = topic.reader.core.settings.shareOf(topic.name);
    return !topic.reader.spec.recovered
        && (topic.readerType().subscribes()
            || LedgerRules.whyOutdated(entry, starts, share) == null);
  }

  private void keepPace(LedgerEntry entry) {
    topic.progress.needsFetchSize(entry.recordSize());
    topic.reader.size.judge();
    if (topic.readerType().readsInBatches()) {
      topic.progress.beginCatchUp(entry.catchingUp());
      topic.held.forEach(
          (number, partition) -> {
            if (partition.isSettled()) {
              topic.settle(number, partition);
            }
          });
    }
  }

  /** Where the job has no offset of its own, its commit is what the entry is compared with. */
  private boolean needsCommits(LedgerResponse loaded) {
    return isOpenQuestion()
        && loaded.entry != null
        && topic.readerType().resumesFromLedger()
        && topic.held.values().stream().anyMatch(own -> !own.added && own.choice == null);
  }
}
