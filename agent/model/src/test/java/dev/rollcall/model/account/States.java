package dev.rollcall.model.account;

import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.List;
import java.util.function.Consumer;

/** States of a stream that reads partition 0 of {@code orders}, whose log ends at 100. */
public final class States {
  private States() {}

  public static StreamSnapshot state(long since, Consumer<HistorySnapshot> fill) {
    PartitionSnapshot partition = new PartitionSnapshot();
    partition.reading = PartitionSnapshot.Reading.OWN;
    partition.end = 100L;
    TopicSnapshot topic = new TopicSnapshot();
    topic.topic = "orders";
    topic.count = 1;
    topic.partitions.add(partition);
    topic.account.since = since;
    fill.accept(topic.account);
    StreamSnapshot state = new StreamSnapshot();
    state.topics.add(topic);
    return state;
  }

  public static List<Long> row(long from, long until) {
    return List.of(0L, from, until);
  }
}
