package dev.rollcall.model.snapshot;

import java.util.ArrayList;
import java.util.List;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.Setter;

/** One stream as it stood at a check, or at its end. It is not changed once it is published. */
@EqualsAndHashCode
public final class StreamSnapshot {
  /** Topics of the same name are the same only within one cluster. */
  public String cluster = "";

  /** Whether a consumer group hands it its partitions. */
  public boolean subscribes;

  /**
   * Whether it must be written at once: the JVM is ending, or the account has news. It is not
   * stored.
   */
  @Getter @Setter private transient boolean urgent;

  public ReaderFacts facts = new ReaderFacts();
  public List<TopicSnapshot> topics = new ArrayList<>();

  /** Those that it has stopped assigning. Only their account counts. */
  public List<TopicSnapshot> formerTopics = new ArrayList<>();

  public List<TopicSnapshot> topicsWithAnAccount() {
    List<TopicSnapshot> all = new ArrayList<>(topics);
    all.addAll(formerTopics);
    return all;
  }
}
