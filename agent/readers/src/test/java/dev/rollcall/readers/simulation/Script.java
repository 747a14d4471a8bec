package dev.rollcall.readers.simulation;

import dev.rollcall.model.Retention;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** All that a seed fixes beforehand. The runs with and without the agent share it. */
final class Script {
  /** Faults, growth and writes end here. */
  static final long BUSY_MILLIS = 24_000;

  static final long FIRST_START_MILLIS = 3_000;

  /** What can go wrong for a while. All of it hits the agent alone. */
  enum Fault {
    CLUSTER_DOWN,
    CLUSTER_SLOW,
    /** A broker that has just started knows no topic. */
    EMPTY_ANSWERS,
    STALE_ANSWERS,
    COMMITS_REFUSED,
    LEDGER_DOWN,
    LEDGER_SLOW
  }

  /** What happens at one moment. */
  enum Kind {
    WRITE,
    GROWTH,
    RETENTION,
    KILL,
    STOP,
    FAILED_BATCH,
    TORN_LEDGER,
    STORE_CHANGE,
    RESET
  }

  record Outage(Fault fault, long from, long until) {}

  /** The number picks a partition, a member or an amount. */
  record Happening(long at, Kind kind, int number) {}

  /** Every seed from here on asks for a replay. */
  static final long FIRST_REPLAY_SEED = 1_000_000_000L;

  private static final List<Habit> REPLAYING =
      List.of(
          Habit.SPARK_WITH_UPSERT,
          Habit.SPARK_WITH_UPDATE,
          Habit.SPARK_INSERTS_ZERO,
          Habit.SPARK_GOES_ON,
          Habit.SPARK_GOES_ON,
          Habit.SPARK_SUBSCRIBER,
          Habit.FIXED_LIST,
          Habit.ASSIGNS_THEN_SEEKS,
          Habit.TAKES_OWN_LIST,
          Habit.ARRAY_STATE,
          Habit.GUARDS_ITS_LIST);

  final long seed;
  final Habit habit;
  final Stores.Story story;
  final long ownIdleFrom;
  final int partitions;
  final int members;
  final boolean cooperative;
  final boolean earliest;
  final long timeoutMillis;

  /** As the topic states it. What retention really deletes is a matter of chance. */
  final Retention retention;

  final Map<String, String> settings = new TreeMap<>();
  final List<Outage> outages = new ArrayList<>();
  final List<Happening> happenings = new ArrayList<>();

  private final SplittableRandom random;

  Script(long seed) {
    this.seed = seed;
    random = new SplittableRandom(seed);
    story =
        seed % 8 == 7 && !replays()
            ? Stores.Story.values()[random.nextInt(1, Stores.Story.values().length)]
            : Stores.Story.NONE;
    List<Habit> habits =
        replays()
            ? REPLAYING
            : story == Stores.Story.NONE
                ? List.of(Habit.values())
                : List.of(
                    Habit.SPARK_WITH_UPSERT, Habit.SPARK_WITH_UPDATE, Habit.SPARK_INSERTS_ZERO);
    habit = habits.get(random.nextInt(habits.size()));
    ownIdleFrom =
        story != Stores.Story.NONE && random.nextBoolean()
            ? random.nextLong(BUSY_MILLIS / 2)
            : Long.MAX_VALUE;
    partitions = random.nextInt(2, 5);
    members = habit.has(Habit.Trait.GROUP) ? random.nextInt(1, 4) : 1;
    cooperative = random.nextBoolean();
    earliest =
        habit.has(Habit.Trait.EARLIEST)
            || (!habit.hasStore() && habit != Habit.STARTS_BY_TIME && random.nextInt(4) == 0);
    timeoutMillis = random.nextInt(3) == 0 ? 300 : 5_000;
    retention = Retention.of(random.nextBoolean() ? 8_000 : 604_800_000, Retention.UNLIMITED);
    settings.put("timeout", timeoutMillis + "ms");
    settings.put("discovery.interval", random.nextBoolean() ? "2s" : "6s");
    settings.put("ledger", "ledger");
    sometimes(8, "mode", "report");
    sometimes(2, "catchup.rate", "3");
    sometimes(2, "expired", "skip");
    sometimes(
        habit.subscribes() || habit == Habit.LOOKS_UP ? 0 : habit.isSpark() ? 3 : 2,
        "topics",
        Kafka.TOPIC);
    sometimes(
        habit.dropsNewRows() || habit == Habit.SPARK_GOES_ON || habit == Habit.GUARDS_ITS_LIST
            ? 0
            : 8,
        "ledger",
        "off");
    if (replays()) {
      settings.remove("mode");
      settings.put("ledger", "ledger");
      settings.put("replay", "skipped");
    }
    drawHappenings();
  }

  boolean replays() {
    return seed >= FIRST_REPLAY_SEED;
  }

  private void drawHappenings() {
    for (int count = random.nextInt(4); count > 0; count--) {
      long from = random.nextInt(3) == 0 ? FIRST_START_MILLIS : moment();
      Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
      outages.add(
          new Outage(fault, from, Math.min(BUSY_MILLIS, from + random.nextInt(200, 9_000))));
    }
    for (long at = 0; at < BUSY_MILLIS; at += random.nextInt(50, 500)) {
      happenings.add(new Happening(at, Kind.WRITE, random.nextInt(1_000)));
    }
    upTo(2, Kind.GROWTH);
    upTo(1, Kind.KILL);
    upTo(1, Kind.STOP);
    upTo(habit == Habit.SPARK_GOES_ON ? 3 : habit.isSpark() ? 1 : 0, Kind.FAILED_BATCH);
    upTo(random.nextInt(3) == 0 ? 2 : 0, Kind.RETENTION);
    upTo(random.nextInt(6) == 0 ? 1 : 0, Kind.TORN_LEDGER);
    if (random.nextInt(3) == 0 && habit != Habit.SIBLINGS) {
      happenings.add(new Happening(500, Kind.GROWTH, random.nextInt(1_000)));
    }
    if (story != Stores.Story.NONE) {
      tellTheStory();
    }
    if (seed % 8 == 4 && !replays()) {
      happenings.add(new Happening(moment(), Kind.RESET, random.nextInt(1_000)));
    }
  }

  private void tellTheStory() {
    settings.put("ledger", "ledger");
    if (story == Stores.Story.SHARED_NAME) {
      // With it, the operator would vouch for the other job's ledger entry.
      settings.remove("topics");
    }
    // What retention has taken from one job's output, a backup or another job cannot show.
    happenings.removeIf(each -> each.kind() == Kind.RETENTION);
    // Offsets that no boundary has recorded can be taken for those of another run.
    outages.removeIf(outage -> outage.fault() != Fault.COMMITS_REFUSED);
    if (story != Stores.Story.RESTORED && story != Stores.Story.ZEROED) {
      happenings.removeIf(
          each -> Set.of(Kind.KILL, Kind.FAILED_BATCH, Kind.TORN_LEDGER).contains(each.kind()));
    }
    happenings.add(
        new Happening(
            random.nextInt(2 * (int) FIRST_START_MILLIS), Kind.GROWTH, 1 + random.nextInt(4)));
    for (int count = random.nextInt(1, 4); count > 0; count--) {
      happenings.add(new Happening(moment() + 1, Kind.STORE_CHANGE, random.nextInt(1_000)));
    }
  }

  boolean has(Fault fault, long elapsed) {
    for (Outage outage : outages) {
      if (outage.fault() == fault && outage.from() <= elapsed && elapsed < outage.until()) {
        return true;
      }
    }
    return false;
  }

  boolean repairs() {
    return !settings.containsKey("mode");
  }

  @Override
  public String toString() {
    return "%s, store %s, %d partitions, %d members%s%s, %s, %s"
        .formatted(
            habit,
            story,
            partitions,
            members,
            cooperative ? ", cooperative" : "",
            earliest ? ", earliest" : "",
            settings,
            outages);
  }

  private void sometimes(int oneIn, String setting, String value) {
    if (oneIn > 0 && random.nextInt(oneIn) == 0) {
      settings.put(setting, value);
    }
  }

  private void upTo(int most, Kind kind) {
    for (int count = random.nextInt(most + 1); count > 0; count--) {
      happenings.add(new Happening(moment(), kind, random.nextInt(1_000)));
    }
  }

  private long moment() {
    return random.nextLong(FIRST_START_MILLIS, BUSY_MILLIS);
  }
}
