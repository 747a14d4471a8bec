package dev.rollcall.readers.simulation;

import java.util.Set;

/** Ways in which jobs are written. */
enum Habit {
  /** Subscribes under {@code latest}, and commits what it has read. */
  COMMITTING_GROUP(Trait.GROUP, Trait.SUBSCRIBES),
  /** The same, but commits its positions, also where it has read nothing. */
  AUTO_COMMITTING_GROUP(Trait.GROUP, Trait.SUBSCRIBES, Trait.AUTO_COMMITS),
  GROUP_WITHOUT_COMMITS(Trait.GROUP, Trait.SUBSCRIBES, Trait.FORGETS),
  /** Its listener commits the end of a partition that has no commit, as spring-kafka's does. */
  COMMITS_IN_LISTENER(Trait.SUBSCRIBES),
  /** Subscribes, and seeks to its store in a slow listener. */
  SEEKS_IN_LISTENER(Trait.SUBSCRIBES, Trait.STORE),
  /** Subscribes, throws its first polls away, and then seeks to its store. */
  SUBSCRIBES_THEN_SEEKS(Trait.SUBSCRIBES, Trait.STORE),
  /** Assigns every partition, throws a poll away, and then seeks to its store. */
  ASSIGNS_THEN_SEEKS(Trait.LISTS, Trait.STORE),
  /** Assigns a list that was once the whole topic, and commits. */
  FIXED_LIST,
  /**
   * Two consumers on one thread, of which the second comes later and takes the newer partitions.
   */
  SIBLINGS(Trait.EARLIEST),
  /** Asks the cluster now and then, and starts a consumer on its own thread for what is new. */
  SUPERVISOR(Trait.LISTS, Trait.EARLIEST),
  /** Moves from partition to partition, to look single records up. */
  LOOKS_UP,
  LISTS_ONCE(Trait.LISTS),
  /** Takes {@code records(partition)} for what it listed, and commits all its positions. */
  TAKES_OWN_LIST(Trait.LISTS, Trait.EARLIEST),
  /** Throws on a partition that it did not list, and commits its positions as it closes. */
  ARRAY_STATE(Trait.LISTS, Trait.EARLIEST, Trait.AUTO_COMMITS),
  /** Asks the cluster now and then, and reads what is new from its start. */
  REDISCOVERS(Trait.LISTS, Trait.EARLIEST),
  /** Goes back to its store whenever its assignment differs from its list. */
  GUARDS_ITS_LIST(Trait.STORE),
  /** Pauses whatever it did not ask for. */
  PAUSES_THE_REST(Trait.EARLIEST),
  /** A library that keeps its own books, and throws on a partition that is not in them. */
  SELF_DISCOVERING(Trait.STORE),
  /** Starts from a time since which only partition 0 has records. */
  STARTS_BY_TIME(Trait.LISTS, Trait.FORGETS),
  SPARK_WITH_UPSERT(Trait.SPARK, Trait.STORE),
  /** Its store cannot keep a new row. */
  SPARK_WITH_UPDATE(Trait.SPARK, Trait.STORE),
  /** The same, but each start inserts offset 0 for the partitions that it lacks. */
  SPARK_INSERTS_ZERO(Trait.SPARK, Trait.STORE),
  /** Goes on after a failed batch, and stores the offsets of the next. */
  SPARK_GOES_ON(Trait.SPARK, Trait.STORE),
  SPARK_SUBSCRIBER(Trait.SPARK, Trait.SUBSCRIBES);

  /** What several habits share. */
  enum Trait {
    /** It may have several members. */
    GROUP,
    SUBSCRIBES,
    /** It asks the cluster for its partitions. */
    LISTS,
    STORE,
    AUTO_COMMITS,
    /** It keeps no offsets at all. */
    FORGETS,
    EARLIEST,
    SPARK
  }

  private final Set<Trait> traits;

  Habit(Trait... traits) {
    this.traits = Set.of(traits);
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  boolean isSpark() {
    return has(Trait.SPARK);
  }

  boolean hasStore() {
    return has(Trait.STORE);
  }

  boolean subscribes() {
    return has(Trait.SUBSCRIBES);
  }

  boolean dropsNewRows() {
    return this == SPARK_WITH_UPDATE || this == SPARK_INSERTS_ZERO;
  }
}
