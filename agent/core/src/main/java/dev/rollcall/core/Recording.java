package dev.rollcall.core;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Copies a reader's state into a record. */
final class Recording {
  private Recording() {}

  static StreamSnapshot of(ReaderState reader) {
    StreamSnapshot record = new StreamSnapshot();
    record.cluster = reader.spec.cluster;
    record.subscribes = reader.spec.readerType.subscribes();
    record.facts = FactRecording.of(reader);
    reader.topics.values().forEach(topic -> record.topics.add(of(topic)));
    return record;
  }

  private static TopicSnapshot of(TopicState topic) {
    TopicSnapshot record = new TopicSnapshot();
    TopicInfo known = topic.snapshot;
    record.topic = topic.name;
    record.excluded = topic.reader.core.settings.excludes(topic.name);
    Share share = topic.reader.core.settings.shareOf(topic.name);
    record.share = share == null ? null : share.toString();
    record.count = known == null ? 0 : known.count();
    Map<Integer, Long> positions = topic.positions();
    Set<Integer> numbers = new TreeSet<>(topic.held.keySet());
    numbers.addAll(topic.missing.unread);
    numbers.addAll(topic.others.unread);
    for (int number : numbers) {
      PartitionSnapshot partition = new PartitionSnapshot();
      HeldPartition held = topic.held.get(number);
      partition.partition = number;
      if (held != null) {
        partition.reading = held.added ? Reading.ADDED : Reading.OWN;
        partition.position = positions.get(number);
      }
      Bounds log = known == null ? null : known.bounds.get(number);
      if (log != null) {
        partition.start = log.start();
        partition.end = log.end();
      }
      record.partitions.add(partition);
    }
    record.withheld.addAll(topic.narrowing.withheld.keySet());
    record.facts = FactRecording.of(topic);
    record.account = AccountRecording.of(topic);
    record.lag = topic.lag.record();
    return record;
  }
}
