package dev.rollcall.account;

import dev.rollcall.recorded.AccountRecord;
import dev.rollcall.recorded.PartitionRecord;
import dev.rollcall.recorded.StreamRecord;
import dev.rollcall.recorded.TopicRecord;
import java.util.List;
import java.util.function.Consumer;

/** States of a stream that reads partition 0 of {@code orders}, whose log ends at 100. */
public final class States {
  private States() {}

  public static StreamRecord state(long since, Consumer<AccountRecord> fill) {
    PartitionRecord partition = new PartitionRecord();
    partition.reading = PartitionRecord.Reading.OWN;
    partition.end = 100L;
    TopicRecord topic = new TopicRecord();
    topic.topic = "orders";
    topic.count = 1;
    topic.partitions.add(partition);
    topic.account.since = since;
    fill.accept(topic.account);
    StreamRecord state = new StreamRecord();
    state.topics.add(topic);
    return state;
  }

  public static List<Long> row(long from, long until) {
    return List.of(0L, from, until);
  }
}
