package dev.rollcall.watch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Finds the readers in this JVM that share a topic out among themselves. */
final class Siblings {
  /** Weak, since a consumer may be dropped without being closed. */
  private final Map<Holdings, Member> members = new WeakHashMap<>();

  private long sequence;

  /** Notes a consumer that has partitions, and may or may not turn out to read them. */
  synchronized void expect(Holdings holdings, Traits traits) {
    members.putIfAbsent(holdings, new Member(traits, sequence++, false));
  }

  synchronized void join(Holdings holdings, Traits traits) {
    members.put(holdings, new Member(traits, sequence++, true));
  }

  synchronized void leave(Holdings holdings) {
    members.remove(holdings);
  }

  /** The reader's family on a topic. A consumer gets the grace time to begin polling. */
  synchronized Family familyOf(Holdings reader, Traits traits, String topic, long graceMillis) {
    List<Family> families = new ArrayList<>();
    List<Holding> expected = new ArrayList<>();
    Family mine = null;
    for (Map.Entry<Holdings, Member> other : kin(reader, traits)) {
      Holding holding = other.getKey().copyOf(topic);
      boolean isReader = other.getKey() == reader;
      if (!other.getValue().reading) {
        if (other.getValue().ageMillis() < graceMillis) {
          expected.add(holding);
        }
      } else if (isReader || !holding.own.isEmpty()) {
        Family family = firstThatFits(families, holding);
        family.admit(holding, isReader);
        mine = isReader ? family : mine;
      }
    }
    Family family = mine == null ? new Family(0) : mine;
    expected.forEach(family::expect);
    return family;
  }

  private List<Map.Entry<Holdings, Member>> kin(Holdings reader, Traits traits) {
    return members.entrySet().stream()
        .filter(other -> other.getKey() == reader || areKin(traits, other.getValue().traits))
        .sorted(Comparator.comparingLong(other -> other.getValue().sequence))
        .collect(Collectors.toList());
  }

  /** Whether two readers could be siblings. A group shares out for subscribers. */
  static boolean areKin(Traits one, Traits other) {
    return one.style == other.style
        && !one.style.subscribes()
        && one.client.clusterName().equals(other.client.clusterName());
  }

  private static Family firstThatFits(List<Family> families, Holding holding) {
    for (Family family : families) {
      if (family.fits(holding)) {
        return family;
      }
    }
    Family founded = new Family(families.size());
    families.add(founded);
    return founded;
  }

  private static final class Member {
    final Traits traits;
    final long sequence;
    final boolean reading;
    private final long since = System.nanoTime();

    Member(Traits traits, long sequence, boolean reading) {
      this.traits = traits;
      this.sequence = sequence;
      this.reading = reading;
    }

    long ageMillis() {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since);
    }
  }
}
