package dev.rollcall.model.findings;

import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Setter;
import org.jspecify.annotations.Nullable;

/** One thing to tell the user: what was seen, what follows, and what fixes it. */
public final class Finding {
  @Getter private final Code code;
  @Getter private final @Nullable String topic;

  /** Tells apart findings of one code and topic that can hold at the same time. Often empty. */
  @Getter private final String subject;

  @Getter private final String message;

  /** What to do about it; empty if there is nothing to do. */
  @Getter private final String fix;

  private final String gist;
  @Getter private final Map<String, Long> numbers;
  @Getter private final List<PartitionState> partitions;

  /** The offsets that it is about, by their partition of its topic. Often empty. */
  @Getter private final TopicRanges ranges;

  /** Whether the age of the records that it is about belongs in it, once that is known. */
  @Getter private final boolean takesTimes;

  /** Whether it is kept out of the log, since the user asked to hear nothing of its topic. */
  @Getter private final boolean isForTheFileOnly;

  private Finding(Builder built) {
    code = built.code;
    topic = built.topic;
    subject = built.subject;
    message = Words.oneLine(built.message);
    fix = Words.oneLine(built.fix);
    gist = built.gist == null ? message + fix : built.gist;
    numbers = Collections.unmodifiableMap(new LinkedHashMap<>(built.numbers));
    partitions = Collections.unmodifiableList(new ArrayList<>(built.partitions));
    ranges = built.ranges.copy();
    takesTimes = built.takesTimes;
    isForTheFileOnly = built.forTheFileOnly;
  }

  /** Starts a finding about a topic, or with null about a whole stream. */
  public static Builder of(Code code, @Nullable String topic, String message) {
    return new Builder(code, topic, message);
  }

  public Level level() {
    return code.level();
  }

  /** A later finding with the same key replaces this one. */
  public String key() {
    return keyOf(code, topic == null ? "" : topic) + subject;
  }

  /** The key of a finding without a subject. */
  public static String keyOf(Code code, String topic) {
    return code + "/" + topic + "/";
  }

  /** Whether the other tells the user nothing new. */
  public boolean saysTheSameAs(@Nullable Finding other) {
    return other != null && key().equals(other.key()) && gist.equals(other.gist);
  }

  /** With more sentences and numbers, which are no reason to say it again. */
  public Finding amended(String sentences, Map<String, Long> more) {
    Builder copy = copySaying((message + " " + sentences).trim()).gist(gist);
    copy.numbers.putAll(more);
    return copy.build();
  }

  /** With other advice, for a user who has other means. */
  public Finding withFix(String other) {
    return copySaying(message).fix(other).build();
  }

  private Builder copySaying(String text) {
    Builder copy =
        of(code, topic, text).subject(subject).fix(fix).partitions(partitions).ranges(ranges);
    copy.numbers.putAll(numbers);
    return copy.takesTimes(takesTimes).forTheFileOnly(isForTheFileOnly);
  }

  /** The finding as a log shows it. */
  public String line() {
    return code + " " + message + (fix.isEmpty() ? "" : " " + fix);
  }

  @Override
  public String toString() {
    return line();
  }

  /** Collects a finding's optional parts. */
  @RequiredArgsConstructor(access = AccessLevel.PRIVATE)
  public static final class Builder {
    private final Code code;
    private final @Nullable String topic;
    private final String message;
    private final Map<String, Long> numbers = new LinkedHashMap<>();
    @Setter private Collection<PartitionState> partitions = Collections.emptyList();
    @Setter private TopicRanges ranges = new TopicRanges();
    @Setter private boolean takesTimes;
    @Setter private boolean forTheFileOnly;
    @Setter private String subject = "";
    @Setter private String fix = "";

    /** What must differ for it to be said again, where the text has numbers that always move. */
    @Setter private @Nullable String gist;

    /** Adds a number. Its name is public: it is a field in JSON output. */
    public Builder number(String name, long value) {
      numbers.put(name, value);
      return this;
    }

    public Finding build() {
      return new Finding(this);
    }
  }
}
