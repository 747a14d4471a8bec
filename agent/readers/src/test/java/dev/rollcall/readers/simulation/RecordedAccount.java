package dev.rollcall.readers.simulation;

import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.PartitionAccount;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** What {@code audit} would make of the agents' states, compared with the producer's own list. */
final class RecordedAccount {
  /** Whether some run has got further than the ledger knows. */
  boolean ledgerLags;

  private final World world;
  private final Accounts accounts = new Accounts();
  private final TopicRanges inFlightAtAKill = new TopicRanges();

  RecordedAccount(World world) {
    this.world = world;
  }

  /** A findings file leaves out most states that are mere progress. */
  void recorded(Jvm jvm, Origin origin, StreamSnapshot state) {
    if (state.urgent() || jvm.stopping || !world.isBusy() || world.script.seed % 3 == 0) {
      accounts.add("job", jvm.name, origin.stream(), Instant.ofEpochMilli(jvm.now()), state);
    }
  }

  void ended(Jvm jvm) {
    ledgerLags |=
        !world.script.repairs()
            || world.script.story != Stores.Story.NONE
            || world.has(Script.Fault.LEDGER_DOWN)
            || world.has(Script.Fault.LEDGER_SLOW)
            || jvm.invariants.everUnchecked
            || (jvm.killed && !jvm.invariants.recordedItsStart)
            || (jvm.killed && jvm.now() - jvm.invariants.assignedAt < TopicInfo.CONFIRM_MILLIS);
    if (jvm.killed) {
      jvm.job.inFlight().forEach(inFlightAtAKill::add);
    }
  }

  void conclude() {
    List<TopicAccount> all = accounts.of("job");
    // A restored store takes the job's output back, which no account can know.
    if (world.script.story != Stores.Story.NONE || world.script.habit == Habit.LOOKS_UP) {
      return;
    }
    boolean exitsZero = all.stream().noneMatch(topic -> topic.hasLoss() || topic.hasUnexplained());
    for (TopicAccount topic : all) {
      topic
          .partitions()
          .forEach(
              (number, partition) -> {
                if (exitsZero) {
                  requireNothingMissing(number, partition);
                }
              });
    }
    boolean isCalm =
        world.script.outages.isEmpty() && world.jvms.stream().noneMatch(jvm -> jvm.killed);
    if (!exitsZero && isCalm && IntStream.range(0, world.kafka.count()).allMatch(this::isWhole)) {
      world.audit.failInAnyCase(
          "Audit would not exit 0, though nothing is missing: "
              + all.stream()
                  .flatMap(topic -> topic.partitions().values().stream())
                  .map(each -> each.expired() + " " + each.skipped() + " " + each.unexplained())
                  .toList());
    }
  }

  private boolean isWhole(int number) {
    return IntStream.range(0, world.kafka.log(number).end)
        .noneMatch(offset -> world.audit.isMissed(number, offset));
  }

  private void requireNothingMissing(int number, PartitionAccount partition) {
    long reached = Math.max(partition.processed().until(), partition.unknown().until());
    boolean livesAtTheEnd =
        world.script.habit.has(Habit.Trait.FORGETS)
            || (!world.script.habit.hasStore()
                && !world.jvms.stream().anyMatch(jvm -> jvm.invariants.sawOffsets));
    boolean isWatched =
        !world.audit.offsetsWereReset && world.jvms.stream().noneMatch(jvm -> jvm.killed);
    boolean begun = false;
    for (int offset = isWatched ? 0 : (int) Math.min(reached, partition.firstStart());
        offset < reached;
        offset++) {
      boolean missed = world.audit.isMissed(number, offset);
      begun |=
          !missed
              && !livesAtTheEnd
              && (!world.script.replays() || offset >= partition.firstStart());
      boolean byChoice = !begun && (livesAtTheEnd || world.audit.isExcused(number, offset));
      int at = offset;
      boolean unjudged =
          world.jvms.stream().anyMatch(jvm -> jvm.invariants.diedOnReset(number, at));
      if (missed && !byChoice && !unjudged && !inFlightAtAKill.of(number).contains(offset)) {
        world.audit.failInAnyCase(
            "Audit would exit 0, but offset "
                + offset
                + " of partition "
                + number
                + " is missing. Processed: "
                + partition.processed());
        return;
      }
    }
  }
}
