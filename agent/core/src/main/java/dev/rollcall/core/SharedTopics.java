package dev.rollcall.core;

import dev.rollcall.core.reader.ReaderSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The topics of a JVM's readers, each kept once for all readers that could split it between them.
 */
final class SharedTopics {
  private final Map<Object, SharedTopic> byKey = new HashMap<>();
  private final Set<SharedTopic> changed = new LinkedHashSet<>();

  SharedTopic of(ReaderSpec reader, String topic) {
    // A subscriber's group does the splitting, so it has no siblings.
    Object key =
        Arrays.asList(
            reader.readerType.subscribes() ? reader : reader.readerType, reader.cluster, topic);
    return byKey.computeIfAbsent(key, SharedTopic::new);
  }

  void changed(SharedTopic topic) {
    topic.changed();
    changed.add(topic);
  }

  void remove(TopicState member) {
    member.shared.members().remove(member);
    changed(member.shared);
    if (member.shared.members().isEmpty()) {
      byKey.remove(member.shared.key);
    }
  }

  /** The readers that must decide anew, because of changes since the last call. */
  List<ReaderSpec> takeAffected() {
    List<SharedTopic> topics = new ArrayList<>(changed);
    changed.clear();
    return topics.stream().flatMap(topic -> topic.affected().stream()).collect(Collectors.toList());
  }
}
