package dev.rollcall.findings;

import dev.rollcall.model.PartitionState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing to tell the user: what was seen, what follows, and what fixes it. */
public final class Finding {
  private final Code code;
  private final @Nullable String topic;
  private final String subject;
  private final String message;
  private final String fix;
  private final String gist;
  private final Map<String, Long> numbers;
  private final List<PartitionState> partitions;

  private Finding(Builder built) {
    code = built.code;
    topic = built.topic;
    subject = built.subject;
    message = Words.oneLine(built.message);
    fix = Words.oneLine(built.fix);
    gist = built.gist == null ? message + fix : built.gist;
    numbers = Collections.unmodifiableMap(new LinkedHashMap<>(built.numbers));
    partitions = Collections.unmodifiableList(new ArrayList<>(built.partitions));
  }

  /** Starts a finding about a topic, or with null about a whole stream. */
  public static Builder of(Code code, @Nullable String topic, String message) {
    return new Builder(code, topic, message);
  }

  public Code code() {
    return code;
  }

  public Level level() {
    return code.level();
  }

  public @Nullable String topic() {
    return topic;
  }

  /** Tells apart findings of one code and topic that can hold at the same time. Often empty. */
  public String subject() {
    return subject;
  }

  public String message() {
    return message;
  }

  /** What to do about it; empty if there is nothing to do. */
  public String fix() {
    return fix;
  }

  public Map<String, Long> numbers() {
    return numbers;
  }

  public List<PartitionState> partitions() {
    return partitions;
  }

  /** A later finding with the same key replaces this one. */
  public String key() {
    return code + "/" + (topic == null ? "" : topic) + "/" + subject;
  }

  /** Whether the other tells the user nothing new. */
  public boolean saysTheSameAs(@Nullable Finding other) {
    return other != null && key().equals(other.key()) && gist.equals(other.gist);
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
  public static final class Builder {
    private final Code code;
    private final @Nullable String topic;
    private final String message;
    private final Map<String, Long> numbers = new LinkedHashMap<>();
    private Collection<PartitionState> partitions = Collections.emptyList();
    private String subject = "";
    private String fix = "";
    private @Nullable String gist;

    private Builder(Code code, @Nullable String topic, String message) {
      this.code = code;
      this.topic = topic;
      this.message = message;
    }

    public Builder subject(String name) {
      subject = name;
      return this;
    }

    public Builder fix(String advice) {
      fix = advice;
      return this;
    }

    /** What must differ for it to be said again, where the text has numbers that always move. */
    public Builder gist(String essence) {
      gist = essence;
      return this;
    }

    /** Adds a number. Its name is public: it is a field in JSON output. */
    public Builder number(String name, long value) {
      numbers.put(name, value);
      return this;
    }

    public Builder partitions(Collection<PartitionState> states) {
      partitions = states;
      return this;
    }

    public Finding build() {
      return new Finding(this);
    }
  }
}
