package dev.rollcall.offsets;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's offsets, and the form that they came in. Each is the next offset to read. */
public final class StoredOffsets {
  private final SortedMap<Partition, Long> offsets = new TreeMap<>();
  private final Form form;
  private boolean fromText;

  StoredOffsets(Form form) {
    this.form = form;
  }

  /**
   * A group's commits. Their form is the rows that {@code kafka-consumer-groups --from-file} takes.
   */
  public static StoredOffsets ofCommits(Map<Partition, Long> commits) {
    StoredOffsets stored =
        new StoredOffsets(
            all -> lines(all, (each, offset) -> each.topic() + "," + each.number() + "," + offset));
    stored.offsets.putAll(commits);
    return stored;
  }

  /**
   * Reads any of the text forms. A failure's message is a clause that names the place and the
   * cause.
   *
   * @param topic whose offsets they are, if the text does not say
   */
  public static StoredOffsets parse(String text, @Nullable String topic) throws IOException {
    String content =
        text.replaceAll("(?md)^[ \\t]*(#|//|```).*$", "").replaceAll("[\\u00a0\\u202f]", " ");
    StoredOffsets stored;
    if (content.trim().isEmpty()) {
      throw new IOException("it is empty");
    } else if (content.trim().startsWith("{") || content.trim().startsWith("[")) {
      stored = JsonOffsets.parse(content);
    } else if (PairOffsets.recognises(content)) {
      stored = PairOffsets.parse(content, topic);
    } else {
      stored = RowOffsets.parse(content, topic);
    }
    if (stored.offsets.isEmpty()) {
      throw new IOException(
          "it holds no offsets as {\"orders\":{\"0\":12}}, as 0:12,1:40 or as topic,partition,offset rows");
    }
    stored.fromText = true;
    return stored;
  }

  public SortedMap<Partition, Long> offsets() {
    return Collections.unmodifiableSortedMap(offsets);
  }

  /** The text of these offsets together with more. None of its own is changed. */
  public String completedWith(Map<Partition, Long> more) {
    SortedMap<Partition, Long> all = new TreeMap<>(more);
    all.putAll(offsets);
    return form.write(all);
  }

  /** As {@link #completedWith}, but it fails rather than give text that would be misread. */
  public String safelyCompletedWith(Map<Partition, Long> more) throws IOException {
    String text = completedWith(more);
    if (fromText && !readsAs(text, more)) {
      throw new IOException("its layout cannot take more rows (save it as topic,partition,offset)");
    }
    return text;
  }

  private boolean readsAs(String text, Map<Partition, Long> more) {
    Map<Partition, Long> all = new TreeMap<>(more);
    all.putAll(offsets);
    try {
      return parse(text, offsets.firstKey().topic()).offsets.equals(all);
    } catch (IOException unreadable) {
      return false;
    }
  }

  Set<String> topics() {
    return offsets.keySet().stream().map(Partition::topic).collect(Collectors.toSet());
  }

  void add(String topic, String partition, String offset, String place) throws IOException {
    if (!topic.matches("[\\w.-]{1,255}")) {
      throw Numbers.refusal(place, topic, "is not a topic's name");
    }
    Partition key = new Partition(topic, Numbers.partition(partition, place));
    long value = Numbers.offset(offset, place);
    Long earlier = offsets.put(key, value);
    if (earlier != null && earlier != value) {
      throw new IOException(
          place
              + " gives partition "
              + key.number()
              + " of "
              + topic
              + " the offset "
              + value
              + ", but it already has "
              + earlier
              + " (keep one offset for each partition, of one job)");
    }
  }

  static String named(@Nullable String topic) throws IOException {
    if (topic == null) {
      throw new IOException("it names no topic, so give exactly one with --topic");
    }
    return topic;
  }

  static String lines(SortedMap<Partition, Long> all, BiFunction<Partition, Long, String> line) {
    StringBuilder text = new StringBuilder();
    all.forEach((partition, offset) -> text.append(line.apply(partition, offset)).append('\n'));
    return text.toString();
  }

  interface Form {
    String write(SortedMap<Partition, Long> all);
  }
}
