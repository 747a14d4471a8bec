package dev.rollcall.cli.offsets;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** One job's offsets, and the form that they came in. Each is the next offset to read. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class StoredOffsets {
  /** What it means that a partition has no offset. */
  public enum Kind {
    /** The job starts from this list, and so does not read the partition. */
    STORE,
    /** A subscriber may commit nothing for a partition until that has had a record. */
    COMMITS,
    /** A query that subscribes finds the partition at its next batch. */
    CHECKPOINT
  }

  private final SortedMap<Partition, Long> offsets = new TreeMap<>();
  private final Set<String> topics = new TreeSet<>();

  /** Empty where the source names none. */
  @Getter private final String job;

  @Getter private final Kind kind;

  @Getter(AccessLevel.PACKAGE)
  private final Form form;

  private final boolean lastRead;

  /** A group's commits, as the rows that {@code kafka-consumer-groups --from-file} takes. */
  public static StoredOffsets ofCommits(String group, Map<Partition, Long> commits) {
    StoredOffsets stored = new StoredOffsets(group, Kind.COMMITS, StoredOffsets::rows, false);
    stored.offsets.putAll(commits);
    commits.keySet().forEach(partition -> stored.topics.add(partition.topic()));
    return stored;
  }

  public SortedMap<Partition, Long> offsets() {
    return Collections.unmodifiableSortedMap(offsets);
  }

  /** Also those that are listed with no offset. */
  public Set<String> topics() {
    return Collections.unmodifiableSet(topics);
  }

  /** The text of these offsets together with more. None of its own is changed. */
  public String completedWith(Map<Partition, Long> more) {
    SortedMap<Partition, Long> all = with(more);
    all.replaceAll((partition, next) -> lastRead ? next - 1 : next);
    return form.write(all);
  }

  /** As {@link #completedWith}, but it fails rather than give text that would be misread. */
  public String safelyCompletedWith(Map<Partition, Long> more) throws IOException {
    String text = completedWith(more);
    if (!form.readsAs(text, with(more))) {
      throw new IOException("its layout cannot take more rows (save it as topic,partition,offset)");
    }
    return text;
  }

  private SortedMap<Partition, Long> with(Map<Partition, Long> more) {
    SortedMap<Partition, Long> all = new TreeMap<>(more);
    all.putAll(offsets);
    return all;
  }

  void addTopic(String topic, String place) throws IOException {
    if (!topics.contains(topic) && !topic.matches("[\\w.-]{1,255}")) {
      throw Numbers.refusal(place, topic, "is not a topic's name");
    }
    topics.add(topic);
  }

  Partition add(String topic, String partition, String offset, String place) throws IOException {
    addTopic(topic, place);
    Partition key = new Partition(topic, Numbers.partition(partition, place));
    boolean isBeforeFirst = lastRead && offset.equals("-1");
    long value = isBeforeFirst ? -1 : Numbers.offset(offset, place);
    put(key, lastRead && value < Long.MAX_VALUE ? value + 1 : value, place);
    return key;
  }

  void addAll(Map<Partition, Long> more, String place) throws IOException {
    for (Map.Entry<Partition, Long> each : more.entrySet()) {
      put(each.getKey(), each.getValue(), place);
    }
  }

  private void put(Partition key, long next, String place) throws IOException {
    topics.add(key.topic());
    Long earlier = offsets.put(key, next);
    int shift = lastRead ? 1 : 0;
    if (earlier != null && earlier != next) {
      throw new IOException(
          String.format(
              "%s gives partition %s of %s the offset %s, but it already has %s (keep one offset for each partition of a job)",
              place, key.number(), key.topic(), next - shift, earlier - shift));
    }
  }

  /** Also the form for a tool's listing, which no store would take back. */
  static String rows(SortedMap<Partition, Long> all) {
    StringBuilder text = new StringBuilder();
    all.forEach(
        (each, offset) -> text.append(each.topic() + "," + each.number() + "," + offset + "\n"));
    return text.toString();
  }

  interface Form {
    String write(SortedMap<Partition, Long> all);

    /** Only a form that copies the user's own layout can write what it would misread. */
    default boolean readsAs(String text, SortedMap<Partition, Long> all) {
      return true;
    }
  }
}
