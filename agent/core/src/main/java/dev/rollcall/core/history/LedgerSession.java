package dev.rollcall.core.history;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** When one topic's ledger entry is read and written, and whether what was read may be used. */
public final class LedgerSession {
  /** Its sibling group's slot when it was first judged. */
  @Getter private int slot;

  /** Its name in the ledger, while it uses an entry. */
  @Getter private @Nullable String job;

  @Getter private boolean isWritable;
  private int earlierCount;
  private @Nullable LedgerResponse response;
  private @Nullable LedgerEntry saved;
  private @Nullable String loadFailure;
  private boolean slotKnown;
  private boolean needed;
  private boolean postponed;
  private boolean due = true;
  private boolean inFlight;
  private boolean askedToWrite;
  private boolean askedToLead;
  private boolean recalled;
  private boolean recalledToWrite;
  @Getter private boolean writeFailed;
  private boolean hasWritten;

  /** Whether it should use the whole entry, and not only the account. */
  private boolean leads;

  @Getter private boolean usesWholeEntry;
  private long loadedStep;

  /** A decision, and what the ledger has told in this step. */
  public static final class Result {
    public final Decision decision = new Decision();
    public final List<ListedEntry> otherJobs = new ArrayList<>();

    /** An earlier run's, which still fits the topic. It is given once. */
    public @Nullable LedgerEntry entry;

    /** Whether this run will go on with that entry, and does not only report. */
    public boolean isForWriting;

    /** An entry that is for an earlier topic of this name. */
    public @Nullable LedgerEntry formerTopic;
  }

  /** Its name in the ledger, if it has asked for the whole entry. */
  public @Nullable String leaderName() {
    return askedToLead ? job : null;
  }

  public LedgerStatus status(TopicView topic) {
    boolean pending = isPending(topic);
    return new LedgerStatus(pending, pending && loadFailure == null && !postponed, earlierCount);
  }

  /** The topic as an entry has it that has not been compared with the cluster yet. */
  public @Nullable TopicLayout unconfirmedLayout() {
    LedgerEntry entry = response == null || recalled ? null : response.entry;
    return entry == null ? null : new TopicLayout(entry.count(), entry.topicId());
  }

  public boolean hasRecalled() {
    return recalled;
  }

  /** No answer is taken in until the siblings have settled, so no job may wait for one. */
  public void postpone() {
    postponed = true;
  }

  /** Each check tries again what failed, and looks whether another job has shown up. */
  public void checked() {
    due = true;
    saved = writeFailed ? null : saved;
  }

  public void loaded(LedgerResponse loaded, long step) {
    loadedStep = step;
    response = inFlight ? loaded : null;
    inFlight = false;
  }

  /** An answer or a write may have been lost. */
  public void forgetRequests() {
    inFlight = false;
    due = true;
    saved = null;
  }

  public Decision written(TopicView topic, @Nullable String failure) {
    Decision decision = new Decision();
    writeFailed = failure != null;
    if (failure != null) {
      decision.conditions.add(LedgerFindings.unwritable(topic.name(), failure));
    }
    return decision;
  }

  /** The names are those that the JVM's other readers of the topic have in the ledger. */
  public Result decide(
      TopicView topic,
      TopicInfo known,
      SiblingGroup siblings,
      boolean mayLead,
      Supplier<Set<String>> takenNames) {
    Result result = new Result();
    Settings settings = topic.settings();
    leads = mayLead && topic.type().showsStarts() && siblings.speaksThrough(topic);
    boolean wouldUseIt = leads || topic.type().showsProgress();
    due |= leads && !askedToLead;
    postponed = false;
    slot = slotKnown ? slot : siblings.slot();
    slotKnown = true;
    needed = wouldUseIt && topic.spec().ledger(settings) != null;
    if (leads && !needed && settings.ledgerLacksHome() && settings.repairs()) {
      result.decision.conditions.add(LedgerFindings.homeless(topic.name()));
    }
    LedgerResponse loaded = needed ? response : null;
    if (loaded != null
        && !needsNewerAnswer(topic, known, loaded, result.decision)
        && (!needsCommits(topic, loaded) || result.decision.needCommits(topic, 0, true))) {
      takeIn(topic, known, loaded, result);
    }
    if (needed
        && due
        && !inFlight
        && response == null
        && (isPending(topic) || (leads && isWritable && !topic.type().subscribes()))) {
      due = false;
      inFlight = true;
      askedToWrite = settings.repairs();
      chooseName(
          topic,
          siblings.slot(),
          leads ? takenNames.get() : Collections.emptySet(),
          result.decision);
      askedToLead = leads;
      result.decision.requests.add(
          new Request.LoadEntry(
              topic.spec(),
              String.valueOf(topic.spec().ledger(settings)),
              Objects.requireNonNull(job),
              topic.name()));
    }
    if (isPending(topic)) {
      result.decision.unfinished = true;
      result.decision.wantsRetry |= !inFlight;
    }
    if (loadFailure != null) {
      result.decision.conditions.add(LedgerFindings.unreachable(topic.name(), loadFailure));
    }
    return result;
  }

  /** Asks for a write, if the entry may be written and has changed. */
  public Decision save(TopicView topic, Supplier<LedgerEntry> current) {
    Decision decision = new Decision();
    LedgerEntry entry = isWritable && topic.settings().repairs() ? current.get() : null;
    if (entry != null
        && (entry.count() > 0 || !entry.account().positions().isEmpty())
        && !entry.equals(saved)) {
      saved = entry;
      hasWritten |= !entry.isAccountOnly();
      decision.requests.add(new Request.SaveEntry(topic.spec(), topic.name(), entry));
    }
    return decision;
  }

  /** Saves the entry a last time, and lets go of it. */
  public Decision release(TopicView topic, Supplier<LedgerEntry> current) {
    Decision decision = save(topic, current);
    if (job != null) {
      decision.requests.add(new Request.ReleaseEntry(topic.spec(), topic.name()));
    }
    job = null;
    saved = null;
    loadFailure = null;
    needed = false;
    inFlight = false;
    isWritable = false;
    recalledToWrite = false;
    usesWholeEntry = false;
    return decision;
  }

  private boolean isPending(TopicView topic) {
    return needed
        && !(recalled
            && (recalledToWrite || !topic.settings().repairs())
            && (usesWholeEntry || !leads));
  }

  /** Another member may have read on, and written that, since the cluster last answered. */
  private boolean needsNewerAnswer(
      TopicView topic, TopicInfo known, LedgerResponse loaded, Decision decision) {
    LedgerEntry entry = loaded.entry;
    if (!isPending(topic)
        || entry == null
        || topic.type().readsInBatches()
        || known.step >= loadedStep
        || LedgerRules.cutLogs(entry, known.bounds).isEmpty()) {
      return false;
    }
    decision.needAnswer(topic.reader(), loadedStep, false);
    return true;
  }

  /** Where the job has no offset of its own, its commit is what the entry is compared with. */
  private boolean needsCommits(TopicView topic, LedgerResponse loaded) {
    return isPending(topic)
        && loaded.entry != null
        && topic.type().resumesFromLedger()
        && topic.held().values().stream().anyMatch(own -> !own.isAdded() && own.choice() == null);
  }

  private void takeIn(TopicView topic, TopicInfo known, LedgerResponse loaded, Result result) {
    response = null;
    loadFailure = loaded.failure;
    result.otherJobs.addAll(loaded.otherJobs);
    if (!isPending(topic) || loaded.failure != null) {
      return;
    }
    // Where the topic was excluded for a while, the entry is this run's own.
    LedgerEntry entry = hasWritten ? null : loaded.entry;
    String whyVoid =
        entry == null
            ? loaded.unusable
            : LedgerRules.whyRecreated(entry, known.layout, known.bounds);
    if (whyVoid != null) {
      result.formerTopic = entry;
      result.decision.notices.add(
          LedgerFindings.unused(topic.name(), whyVoid, loaded.newer, loaded.place));
    } else if (entry != null) {
      result.entry =
          LedgerRules.withoutOffsetsOf(
              entry, LedgerRules.cutLogs(entry, known.bounds).keySet(), known.layout);
      result.isForWriting = askedToWrite;
      earlierCount = askedToLead ? entry.count() : 0;
    }
    isWritable = askedToWrite && !loaded.newer;
    recalled = true;
    recalledToWrite = askedToWrite;
    usesWholeEntry |= askedToLead;
  }

  /** Siblings share one name. One that comes to lead must not take another leader's. */
  private void chooseName(TopicView topic, int groupSlot, Set<String> taken, Decision decision) {
    if (job != null && !askedToLead && taken.contains(job)) {
      decision.requests.add(new Request.ReleaseEntry(topic.spec(), topic.name()));
      job = null;
      isWritable = false;
    }
    job = job != null ? job : freeName(topic.spec().job, groupSlot, taken);
  }

  /** Readers of one JVM that each read the topic for themselves need an entry each. */
  private static String freeName(String job, int slot, Set<String> taken) {
    return IntStream.concat(IntStream.of(slot), IntStream.rangeClosed(0, taken.size()))
        .mapToObj(each -> job + (each == 0 ? "" : "#" + (each + 1)))
        .filter(name -> !taken.contains(name))
        .findFirst()
        .get();
  }
}
