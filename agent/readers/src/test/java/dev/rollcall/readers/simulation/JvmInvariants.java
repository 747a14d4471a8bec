package dev.rollcall.readers.simulation;

import static dev.rollcall.model.findings.Code.CAUGHT_UP;
import static dev.rollcall.model.findings.Code.OFFSET_OUT_OF_RANGE;
import static dev.rollcall.model.findings.Code.PARTITIONS_ADDED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.RECORDS_SKIPPED;
import static dev.rollcall.model.findings.Code.STREAM_OK;

import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Position;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Follows one JVM, and tests what its agent says and stores at the moment that it does. */
final class JvmInvariants implements FindingSink {
  /** Starts a trace's long lines, which count for its hash and are not printed. */
  static final String SHOWS = "shows ";

  private record Reset(int partition, long until, int turn) {}

  int listings;

  /** After the first turns of the job. */
  int lateListings;

  private final Jvm jvm;
  private final World world;
  private final Map<String, Finding> standing = new HashMap<>();
  private final List<Reset> resets = new ArrayList<>();
  private final Map<Integer, Long> backlogEnds = new HashMap<>();
  private final Map<Integer, Ranges> failed = new HashMap<>();
  private final Map<Integer, Long> storedAtStart;
  boolean everUnchecked;
  boolean recordedItsStart;
  long assignedAt;
  boolean sawOffsets;
  final Set<Integer> processedIn = new HashSet<>();
  private final Map<Integer, OffsetRange> unjudged = new HashMap<>();
  private int listingsAtReset;
  private boolean hadOffsets;
  private int findings;

  /** The agent has the evidence that partitions from this one up are new. */
  private int firstNew = Integer.MAX_VALUE;

  private boolean sawCount;
  private boolean ledgerSpoke;
  private boolean wroteAnAssignment;

  JvmInvariants(Jvm jvm) {
    this.jvm = jvm;
    this.world = jvm.world;
    this.storedAtStart =
        new HashMap<>(world.script.habit.hasStore() ? world.store : world.kafka.commits);
  }

  void sawCount(int count) {
    firstNew = sawCount ? firstNew : Math.min(firstNew, count);
    sawCount = true;
  }

  void hasOffsetsFor(Set<Integer> stored) {
    if (!hadOffsets
        && !world.script.habit.subscribes()
        && !stored.isEmpty()
        && Collections.max(stored) < stored.size()) {
      firstNew = Math.min(firstNew, stored.size());
    }
    hadOffsets |= !stored.isEmpty();
  }

  void ledgerSaid(LedgerEntry entry) {
    if (!ledgerSpoke
        && entry != null
        && (world.script.habit.subscribes() || !world.script.habit.hasStore())
        && storedAtStart.keySet().stream().anyMatch(number -> number < entry.count())) {
      firstNew = Math.min(firstNew, entry.count());
    }
    ledgerSpoke = true;
  }

  /** The client has no usable offset. Returns where it goes. */
  long reset(int number, long from) {
    Kafka.Log log = world.kafka.log(number);
    long to = world.script.earliest ? log.start : log.end;
    jvm.trace(() -> "is reset from " + from + " to " + to + " in " + number);
    if (from < 0) {
      resets.add(new Reset(number, to, jvm.turns));
    } else {
      unjudged.put(number, new OffsetRange(from, to));
      listingsAtReset = listings;
    }
    world.audit.passedByReset(number, to);
    return to;
  }

  boolean failedAt(int number, long offset) {
    return !failed
        .getOrDefault(number, Ranges.NONE)
        .within(new OffsetRange(offset, offset + 1))
        .isEmpty();
  }

  void failedOn(int number, OffsetRange range) {
    world.audit.passedByReset(number, range.until());
    failed.put(number, failed.getOrDefault(number, Ranges.NONE).plus(range));
  }

  /** Whether the job went past this record by its own settings, where the agent must not act. */
  boolean forfeited(int number, long offset) {
    boolean anew =
        !world.script.earliest
            && (number >= firstNew || isLaterThanAllPassed(number, offset))
            && !world.audit.wasReadWithoutStoring(number, offset);
    // Its listener has committed the end, and the agent never commits.
    anew &= !(jvm.killed && world.script.habit == Habit.COMMITS_IN_LISTENER);
    return !anew
        && resets.stream().anyMatch(reset -> reset.partition() == number && offset < reset.until());
  }

  /**
   * Whether it is in the log, and was written before this start and after all that the job's
   * offsets have passed.
   */
  private boolean isLaterThanAllPassed(int number, long offset) {
    long writtenAt = world.kafka.log(number).writtenAt[(int) offset];
    return world.script.habit.subscribes()
        && world.script.members == 1
        && !everUnchecked
        && !storedAtStart.isEmpty()
        && !storedAtStart.containsKey(number)
        && offset >= world.kafka.log(number).start
        && writtenAt < jvm.startedAt
        && storedAtStart.entrySet().stream()
            .allMatch(
                each ->
                    each.getValue() == 0
                        || world.kafka.log(each.getKey()).writtenAt[each.getValue().intValue() - 1]
                            < writtenAt);
  }

  /** Whether the run ended with the word that it could not be checked, or was killed after it. */
  boolean leftUnchecked() {
    return !jvm.alive && (jvm.killed ? everUnchecked || listings == 0 : stands(Code.CHECK_FAILED));
  }

  /** Whether it was killed after a reset past this record, before the agent's look had ended. */
  boolean diedOnReset(int number, long offset) {
    OffsetRange jump = unjudged.get(number);
    return jvm.killed
        && listings <= listingsAtReset + 1
        && jump != null
        && jump.from() <= offset
        && offset < jump.until();
  }

  boolean stands(Code code) {
    return standing.values().stream()
        .anyMatch(finding -> finding.code() == code && finding.ranges().isEmpty());
  }

  boolean isReplaying() {
    return standing.values().stream().anyMatch(finding -> finding.code() == Code.REPLAYING);
  }

  boolean hasStopped() {
    return standing.values().stream()
        .anyMatch(finding -> finding.subject().equals("replay-stopped"));
  }

  boolean namesSkipsItSaw() {
    return standing.values().stream()
        .anyMatch(
            finding ->
                finding.code() == Code.RECORDS_SKIPPED
                    && !finding.message().contains("looks the same"));
  }

  boolean isAtRest() {
    return jvm.readers == null
        || world.script.habit == Habit.LOOKS_UP
        || world.audit.isInCrashLoop()
        || (jvm.alive
            && jvm.consumers.stream()
                .flatMap(consumer -> consumer.paused.stream())
                .allMatch(this::saysUnread)
            && (stands(Code.STREAM_OK)
                || (hasStopped() && jvm.turns > 20)
                || standing.values().stream().anyMatch(JvmInvariants::isFinal)));
  }

  /** Whether a finding that stands now says that the job does not read this partition. */
  boolean saysUnread(int number) {
    return standing.values().stream()
        .anyMatch(
            finding ->
                finding.code() == Code.PARTITIONS_UNREAD
                    && finding.partitions().stream()
                        .anyMatch(
                            state ->
                                state.partition().number() == number
                                    && (state.offset() == null
                                        || finding.message().contains("paused"))));
  }

  /** Whatever the ledger says, no start may pass what is missing from the job's output. */
  void started(int number, AssignmentChange move) {
    boolean resumes =
        move.kind == AssignmentChange.Kind.ADD || move.kind == AssignmentChange.Kind.HAND_OVER;
    if (resumes && world.script.habit != Habit.SPARK_GOES_ON) {
      requireProcessed(number, new OffsetRange(0, move.start.offset()), "A start passed a record");
    }
  }

  void added(int number) {
    if (!world.script.settings.containsKey("topics")) {
      world.audit.fail(
          "Partition " + number + " was added to a consumer, though no setting asks for it.");
    }
    if (jvm.consumers.stream()
        .anyMatch(consumer -> consumer.polled && consumer.positions.containsKey(number))) {
      world.audit.fail("Partition " + number + " was added, though a sibling reads it.");
    }
  }

  void ledgerWritten(LedgerEntry entry) {
    recordedItsStart |=
        !entry.account().positions().isEmpty()
            && entry.account().positions().values().stream().noneMatch(Position::isFinal);
    boolean startsByCommits =
        world.script.habit.subscribes() && !world.script.habit.hasStore() && !world.script.earliest;
    // A stream shows what it holds only at its first batch.
    // An entry that names no partition may have been made before the first assignment.
    if (startsByCommits
        && (!entry.own().isEmpty() || wroteAnAssignment)
        && jvm.turns > 1
        && IntStream.range(firstNew, entry.count())
            .anyMatch(number -> !world.kafka.commits.containsKey(number))) {
      world.audit.fail("The ledger's count has passed a new partition that has no commit.");
    }
    wroteAnAssignment |= !entry.own().isEmpty();
    if (world.script.habit.isSpark() && world.script.story == Stores.Story.NONE) {
      entry
          .added()
          .forEach(
              (number, offset) ->
                  requireProcessed(
                      number, new OffsetRange(0, offset), "The ledger is ahead of the job"));
    }
  }

  @Override
  public void found(Origin origin, Finding finding) {
    jvm.trace(() -> "says " + finding.code() + " " + finding.message());
    standing.put(origin.stream() + finding.key(), finding);
    boolean isRepair = finding.code() == Code.PARTITIONS_ADDED || finding.code() == Code.REPLAYING;
    if (finding.level() != Level.INFO && !isRepair && finding.fix().isEmpty()) {
      world.audit.failInAnyCase("A finding says nothing to do: " + finding);
    }
    everUnchecked |= finding.code() == Code.CHECK_FAILED && !finding.subject().startsWith("replay");
    world.audit.said(finding);
    if (++findings > (world.script.replays() ? 80 : 40) || origin.stream().equals("jvm")) {
      world.audit.failInAnyCase("The agent floods the log, or failed: " + finding);
    }
    switch (finding.code()) {
      case STREAM_OK -> requireOk(finding);
      case PARTITIONS_ADDED -> noteStarts(finding);
      case CAUGHT_UP -> requireCaughtUp(finding);
      default -> requireCause(finding);
    }
  }

  @Override
  public void checked(Origin origin, List<Finding> findings, Gauges gauges) {
    findings.forEach(finding -> standing.put(origin.stream() + finding.key(), finding));
    jvm.trace(
        () ->
            SHOWS
                + findings.stream()
                    .map(FindingJson::of)
                    .map(JvmInvariants::json)
                    .sorted()
                    .toList());
    jvm.trace(() -> SHOWS + Arrays.stream(Gauges.Gauge.values()).map(gauges::get).toList());
  }

  @Override
  public void recorded(Origin origin, StreamSnapshot record) {
    jvm.trace(() -> SHOWS + json(record));
    world.account.recorded(jvm, origin, record);
    sawOffsets |= record.topics.stream().anyMatch(topic -> topic.account.keepsOffsets);
  }

  @Override
  public void resolved(Origin origin, Finding finding) {
    jvm.trace(() -> "withdraws " + finding.key());
    standing.remove(origin.stream() + finding.key());
  }

  private static String json(Object value) {
    try {
      return SnapshotJson.FIELDS.asString(value);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** A start beyond a log's first record passes records, as the client's own reset would. */
  private void noteStarts(Finding finding) {
    Matcher some =
        Pattern.compile("partitions? ([\\d, -]+) from the first record").matcher(finding.message());
    while (some.find()) {
      List<Integer> numbers = numbersIn(some.group(1));

      for (PartitionState state : finding.partitions()) {
        if (numbers.contains(state.partition().number()) && state.offset() != null) {
          resets.add(new Reset(state.partition().number(), state.offset(), jvm.turns));
          world.audit.passedByReset(state.partition().number(), state.offset());
        }
      }
    }
    finding.partitions().stream()
        .filter(
            state ->
                state.offset() != null
                    && state.offset() <= state.bounds().start()
                    && jvm.consumers.size() < 2)
        .forEach(
            state ->
                backlogEnds.putIfAbsent(
                    state.partition().number(),
                    Math.min(
                        state.bounds().end(),
                        state.bounds().start()
                            + finding
                                .numbers()
                                .getOrDefault("waiting", Long.valueOf(Kafka.MAX_OFFSETS)))));
  }

  private static List<Integer> numbersIn(String text) {
    return Pattern.compile("(\\d+)(?:-(\\d+))?")
        .matcher(text)
        .results()
        .flatMap(
            range ->
                IntStream.rangeClosed(
                        Integer.parseInt(range.group(1)),
                        Integer.parseInt(range.group(range.group(2) == null ? 1 : 2)))
                    .boxed())
        .toList();
  }

  private void requireOk(Finding ok) {
    Map<Integer, Long> positions = jvm.job.positions();
    if (jvm.stopping || world.script.habit == Habit.LOOKS_UP) {
      return;
    }
    for (int number = 0; number < ok.numbers().get("partitionCount"); number++) {
      if (!world.script.habit.subscribes() && !positions.containsKey(number)) {
        world.audit.fail("STREAM_OK was said, but partition " + number + " is not read.");
      }
    }
    failed.forEach(
        (number, ranges) ->
            ranges
                .list()
                .forEach(
                    range ->
                        requireProcessed(number, range, "STREAM_OK was said over a failed batch")));
    for (Reset reset : resets) {
      long passed = Math.min(reset.until(), positions.getOrDefault(reset.partition(), 0L));
      if (reset.turn() < jvm.turns
          && !hadOffsets
          && world.audit.firstUnaccounted(reset.partition(), passed) >= 0
          && world.script.members == 1) {
        world.audit.fail("STREAM_OK was said over a late start in partition " + reset.partition());
      }
    }
  }

  private void requireCaughtUp(Finding finding) {
    for (int number : numbersIn(finding.message())) {
      requireProcessed(
          number,
          new OffsetRange(0, backlogEnds.getOrDefault(number, 0L)),
          "CAUGHT_UP was said too early");
    }
  }

  private void requireProcessed(int number, OffsetRange range, String otherwise) {
    Kafka.Log log = world.kafka.log(number);
    for (int offset = (int) Math.max(log.start, range.from()); offset < range.until(); offset++) {
      if (log.processed[offset] == 0) {
        world.audit.fail(otherwise + ": " + offset + " in partition " + number + " is unread.");
        return;
      }
    }
  }

  private void requireCause(Finding finding) {
    boolean hasCause =
        switch (finding.code()) {
          case OFFSET_OUT_OF_RANGE ->
              finding.subject().equals("absent")
                  ? onlyStaleAnswersKnowOfIt(finding)
                  : finding.subject().equals("below") && world.audit.retentionOvertook;
          case RECORDS_EXPIRED ->
              world.audit.retentionOvertook || finding.message().contains("as far as");
          case PARTITIONS_UNREAD ->
              finding.subject().equals("start")
                  ? !world.script.repairs()
                  : !world.script.habit.subscribes()
                      && (jvm.stopping
                          || jvm.consumers.size() > 1
                          || jvm.job.positions().size() < world.kafka.count());
          case RECORDS_SKIPPED ->
              world.audit.retentionOvertook
                  || world.audit.hasMissed(world.replay.withoutInFlight(finding.ranges()))
                  || (finding.message().contains("looks the same") && world.account.ledgerLags);
          default -> finding.level() != Level.ERROR;
        };
    if (!hasCause) {
      world.audit.failInAnyCase("A healthy job was told: " + finding);
    }
  }

  /** Until the job has read a partition, nothing contradicts answers that agree in lacking it. */
  private boolean onlyStaleAnswersKnowOfIt(Finding absent) {
    return world.script.outages.stream()
            .anyMatch(outage -> outage.fault() == Script.Fault.STALE_ANSWERS)
        && numbersIn(absent.message().split(", but")[0]).stream()
            .allMatch(
                number ->
                    world.kafka.log(number).createdAt
                            > jvm.now() - 3 * SimulatedCluster.STALE_MILLIS
                        && !processedIn.contains(number));
  }

  private static boolean isFinal(Finding finding) {
    return finding.level() == Level.ERROR
        ? !finding.message().contains(" once ")
        : finding.subject().startsWith("start");
  }
}
