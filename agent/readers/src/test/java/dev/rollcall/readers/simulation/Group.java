package dev.rollcall.readers.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A consumer group's coordinator. No partition has two owners at once. */
final class Group {
  private final List<SimulatedConsumer> members = new ArrayList<>();
  private final Map<Integer, Object> owners = new HashMap<>();
  private final Map<Integer, Object> targets = new TreeMap<>();
  private final World world;
  private List<SimulatedConsumer> inGeneration = List.of();
  int generation;
  int count;
  boolean wanted;

  Group(World world) {
    this.world = world;
  }

  void join(SimulatedConsumer member) {
    members.add(member);
    rebalance();
  }

  void leave(SimulatedConsumer member) {
    owners.values().removeIf(owner -> owner == member);
    if (members.remove(member)) {
      rebalance();
    }
  }

  /** One generation begins only when every member that is alive has had its part of the last. */
  void rebalance() {
    wanted = true;
    if (members.stream().anyMatch(member -> member.isBehind(generation))) {
      return;
    }
    wanted = false;
    generation++;
    count = world.kafka.count();
    targets.clear();
    inGeneration = List.copyOf(members);
    for (int number = 0; number < count && !members.isEmpty(); number++) {
      targets.put(number, members.get(number % members.size()));
    }
  }

  boolean includes(SimulatedConsumer member) {
    return inGeneration.contains(member);
  }

  Set<Integer> targetOf(Object member) {
    Set<Integer> target = new TreeSet<>(targets.keySet());
    target.removeIf(number -> targets.get(number) != member);
    return target;
  }

  void release(Set<Integer> numbers) {
    owners.keySet().removeAll(numbers);
  }

  /** Gives the member all these partitions, or none while one is still another's. */
  boolean take(Object member, Set<Integer> numbers) {
    boolean free = numbers.stream().noneMatch(owners::containsKey);
    if (free) {
      numbers.forEach(number -> owners.put(number, member));
    }
    return free;
  }
}
