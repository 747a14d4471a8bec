package com.example.jobs;

import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Plain consumers in one JVM. For clients 0.10 and later.
 *
 * <ul>
 *   <li>{@code partitions}: what the main consumer is assigned, or {@code topics}: subscribed to
 *   <li>{@code seek}: {@code topic:partition:offset} entries that it seeks to after {@code assign}
 *   <li>{@code laterSeek}: the same, as soon as it finds the partition in its assignment
 *   <li>{@code sibling}: a second consumer that polls these, from the cue {@code siblingAt} on
 *   <li>{@code helper}: a consumer that stays open, but only looks up its position in these
 *   <li>{@code paused=true}: it pauses its partitions for good
 *   <li>{@code unassigned=true}: a consumer with an empty assignment
 * </ul>
 */
public final class ConsumersJob {
  private ConsumersJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    List<KafkaConsumer<String, byte[]>> helpers = new ArrayList<>();
    if (!arguments.list("helper").isEmpty()) {
      helpers.add(assigned(arguments, "helper"));
      for (TopicPartition partition : arguments.partitions("helper")) {
        System.out.println(
            "Helper is at " + helpers.get(0).position(partition) + " in " + partition);
      }
    }

    if (Boolean.parseBoolean(arguments.get("unassigned", ""))) {
      helpers.add(assigned(arguments, "unassigned-partitions"));
    }

    Deque<String> laterSeeks = new ArrayDeque<>(arguments.list("laterSeek"));
    List<KafkaConsumer<String, byte[]>> readers = new ArrayList<>();
    readers.add(mainConsumer(arguments));
    boolean siblingIsDue = !arguments.list("sibling").isEmpty();
    while (true) {
      if (siblingIsDue && Cues.isGiven(arguments, "siblingAt")) {
        siblingIsDue = false;
        readers.add(assigned(arguments, "sibling"));
      }
      if (!laterSeeks.isEmpty() && seekIfAssigned(readers.get(0), laterSeeks.getFirst())) {
        laterSeeks.removeFirst();
      }
      readers.forEach(reader -> PlainConsumer.processBatch(reader, arguments.batchMillis()));
      helpers.forEach(
          helper ->
              System.out.println("Helper holds " + helper.assignment().size() + " partitions"));
    }
  }

  private static KafkaConsumer<String, byte[]> mainConsumer(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = assigned(arguments, "partitions");
    if (!arguments.list("topics").isEmpty()) {
      consumer.subscribe(arguments.list("topics"));
    }
    for (String entry : arguments.list("seek")) {
      seekIfAssigned(consumer, entry);
    }
    if (Boolean.parseBoolean(arguments.get("paused", ""))) {
      consumer.pause(arguments.partitions("partitions"));
    }
    return consumer;
  }

  private static boolean seekIfAssigned(KafkaConsumer<?, ?> consumer, String entry) {
    String[] fields = entry.split(":", -1);
    TopicPartition partition = new TopicPartition(fields[0], Integer.parseInt(fields[1]));
    boolean assigned = consumer.assignment().contains(partition);
    if (assigned) {
      consumer.seek(partition, Long.parseLong(fields[2]));
      System.out.println("Sought " + entry);
    }
    return assigned;
  }

  private static KafkaConsumer<String, byte[]> assigned(Arguments arguments, String name) {
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    if (arguments.list("topics").isEmpty() || !name.equals("partitions")) {
      // Unmodifiable, so that any change to the job's own list would throw.
      consumer.assign(Collections.unmodifiableList(arguments.partitions(name)));
    }
    return consumer;
  }
}
