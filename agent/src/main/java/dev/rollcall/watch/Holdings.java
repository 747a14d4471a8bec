package dev.rollcall.watch;

import dev.rollcall.model.Partition;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * What a reader holds. The job's thread writes it and the background thread reads copies. Each
 * change raises the version, so a plan that was made for an earlier state is never applied.
 */
public final class Holdings {
  /** In place of an offset: the job chose one that is not known. */
  public static final long CHOSEN = -1;

  /** In place of an offset: the job went to the log's start. */
  public static final long LOG_START = -2;

  /** In place of an offset: the job went to the log's end. */
  public static final long LOG_END = -3;

  private final Map<String, Holding> topics = new TreeMap<>();
  private int version;
  private boolean everAssigned;

  /** Notes topics that are subscribed to, before any partition of theirs is handed out. */
  public synchronized void subscribe(Collection<String> names) {
    names.forEach(this::topic);
    version++;
  }

  /**
   * Replaces the job's own partitions. What was added to a topic stays, unless the job has given up
   * part of that topic.
   */
  public synchronized void assign(Collection<Partition> partitions) {
    Map<String, Set<Integer>> byTopic = new HashMap<>();
    for (Partition partition : partitions) {
      byTopic.computeIfAbsent(partition.topic(), t -> new HashSet<>()).add(partition.number());
    }
    topics.keySet().retainAll(byTopic.keySet());
    byTopic.forEach((name, numbers) -> replaceOwn(topic(name), numbers));
    everAssigned = true;
    version++;
  }

  /** Adds partitions to the job's own. */
  public synchronized void gain(Collection<Partition> partitions) {
    partitions.forEach(partition -> gain(topic(partition.topic()), partition.number()));
    everAssigned = true;
    version++;
  }

  /** Adds partitions that the job is already reading. */
  public synchronized void keep(Collection<Partition> partitions) {
    partitions.forEach(partition -> topic(partition.topic()).own.add(partition.number()));
    version++;
  }

  public synchronized void lose(Collection<Partition> partitions) {
    for (Partition partition : partitions) {
      Holding holding = topic(partition.topic());
      holding.own.remove(partition.number());
      holding.unsettled.remove(partition.number());
      holding.offsets.remove(partition.number());
    }
    version++;
  }

  /** Notes where the job starts one of its own partitions. A later seek is not a start. */
  public synchronized void startAt(Partition partition, long offset) {
    Holding holding = topics.get(partition.topic());
    if (holding != null && holding.unsettled.contains(partition.number())) {
      holding.offsets.put(partition.number(), offset);
      version++;
    }
  }

  /** Has a topic's starting points judged again, but for those that the agent chose. */
  public synchronized void unsettle(String topic, Set<Partition> moved) {
    Holding holding = topics.get(topic);
    if (holding != null) {
      holding.own.stream()
          .filter(number -> !moved.contains(new Partition(topic, number)))
          .forEach(holding.unsettled::add);
      version++;
    }
  }

  public synchronized boolean holds(Partition partition) {
    Holding holding = topics.get(partition.topic());
    return holding != null
        && (holding.own.contains(partition.number()) || holding.added.contains(partition.number()));
  }

  public synchronized Set<Partition> own() {
    return collect(holding -> holding.own);
  }

  public synchronized Set<Partition> added() {
    return collect(holding -> holding.added);
  }

  public synchronized Set<Partition> held() {
    return collect(Holding::held);
  }

  public synchronized Set<String> topics() {
    return new TreeSet<>(topics.keySet());
  }

  synchronized Holding copyOf(String topic) {
    Holding holding = topics.get(topic);
    return holding == null ? new Holding() : holding.copy();
  }

  synchronized int version() {
    return version;
  }

  synchronized boolean everAssigned() {
    return everAssigned;
  }

  /** Takes in a plan that was applied, or that had nothing to apply. */
  synchronized void accept(Plan plan) {
    if (plan.version == version) {
      topics.forEach(
          (name, holding) ->
              holding.unsettled.removeIf(
                  number -> plan.judged.contains(new Partition(name, number))));
    }
    if (!plan.isEmpty()) {
      plan.additions().keySet().forEach(this::add);
      version++;
    }
  }

  synchronized void add(Partition partition) {
    topic(partition.topic()).added.add(partition.number());
    version++;
  }

  private static void replaceOwn(Holding holding, Set<Integer> numbers) {
    if (holding.own.retainAll(numbers)) {
      holding.added.retainAll(numbers);
      holding.unsettled.retainAll(numbers);
      holding.offsets.keySet().retainAll(numbers);
    }
    numbers.forEach(number -> gain(holding, number));
  }

  private static void gain(Holding holding, int number) {
    boolean wasAdded = holding.added.remove(number);
    if (holding.own.add(number) && !wasAdded) {
      holding.unsettled.add(number);
    }
  }

  private Set<Partition> collect(Function<Holding, Set<Integer>> part) {
    Set<Partition> all = new LinkedHashSet<>();
    topics.forEach((name, held) -> part.apply(held).forEach(n -> all.add(new Partition(name, n))));
    return all;
  }

  private Holding topic(String name) {
    return topics.computeIfAbsent(name, n -> new Holding());
  }
}
