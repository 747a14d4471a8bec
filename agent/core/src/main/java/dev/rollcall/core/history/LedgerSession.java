package dev.rollcall.core.history;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.List;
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
  private boolean recalled;
  private boolean recalledToWrite;
  private boolean writeFailed;
  private boolean hasWritten;

  /** A decision, and what the ledger has told in this step. */
  public static final class Result {
    public final Decision decision = new Decision();
    public final List<ListedEntry> otherJobs = new ArrayList<>();

    /** An earlier run's, which still fits the topic. It is given once. */
    public @Nullable LedgerEntry entry;

    /** Whether this run will go on with that entry, and does not only report. */
    public boolean isForWriting;

    /** Whether there was an entry, but for an earlier topic of this name. */
    public boolean topicWasRecreated;
  }

  public LedgerStatus status(TopicView topic) {
    boolean pending = isPending(topic);
    return new LedgerStatus(pending, pending && loadFailure == null && !postponed, earlierCount);
  }

  /** The count in an entry that has not been compared with the cluster yet. */
  public int unconfirmedCount() {
    return response == null || response.entry == null || recalled ? 0 : response.entry.count();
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

  public void loaded(LedgerResponse loaded) {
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
      TopicView topic, TopicInfo known, SiblingGroup siblings, Supplier<Set<String>> takenNames) {
    Result result = new Result();
    Settings settings = topic.settings();
    boolean wouldUseIt = topic.type().showsStarts() && siblings.speaksThrough(topic);
    postponed = false;
    slot = slotKnown ? slot : siblings.slot();
    slotKnown = true;
    needed = wouldUseIt && topic.spec().ledger(settings) != null;
    if (wouldUseIt && !needed && settings.ledgerLacksHome() && settings.repairs()) {
      result.decision.conditions.add(LedgerFindings.homeless(topic.name()));
    }
    LedgerResponse loaded = needed ? response : null;
    if (loaded != null
        && (!needsCommits(topic, loaded) || result.decision.needCommits(topic, 0, true))) {
      takeIn(topic, known, loaded, result);
    }
    if (needed
        && due
        && !inFlight
        && response == null
        && (isPending(topic) || (isWritable && !topic.type().subscribes()))) {
      due = false;
      inFlight = true;
      askedToWrite = settings.repairs();
      job = job != null ? job : freeName(topic.spec().job, siblings.slot(), takenNames.get());
      result.decision.requests.add(
          new Request.LoadEntry(
              topic.spec(), String.valueOf(topic.spec().ledger(settings)), job, topic.name()));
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
    if (entry != null && entry.count() > 0 && !entry.equals(saved)) {
      saved = entry;
      hasWritten = true;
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
    return decision;
  }

  private boolean isPending(TopicView topic) {
    return needed && !(recalled && (recalledToWrite || !topic.settings().repairs()));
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
      result.topicWasRecreated = entry != null && !recalled;
      result.decision.notices.add(
          LedgerFindings.unused(topic.name(), whyVoid, loaded.newer, loaded.place));
    } else if (entry != null) {
      result.entry = entry;
      result.isForWriting = askedToWrite;
      earlierCount = entry.count();
    }
    isWritable = askedToWrite && !loaded.newer;
    recalled = true;
    recalledToWrite = askedToWrite;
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
