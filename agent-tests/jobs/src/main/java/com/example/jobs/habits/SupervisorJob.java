package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.LookTimer;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;

/**
 * Asks the admin client about {@code topics} on a timer, and starts a worker with a consumer of its
 * own for each partition that has none. Workers commit, except on the topics in {@code
 * uncommitted}.
 */
public final class SupervisorJob {
  private final Arguments arguments;
  private final Set<TopicPartition> supervised = new HashSet<>();

  private SupervisorJob(Arguments arguments) {
    this.arguments = arguments;
  }

  public static void main(String[] args) throws ExecutionException, InterruptedException {
    Arguments arguments = new Arguments(args);
    SupervisorJob supervisor = new SupervisorJob(arguments);
    LookTimer timer = new LookTimer(arguments);
    String servers = arguments.get("kafka.bootstrap.servers", "");
    try (Admin admin = Admin.create(Collections.singletonMap("bootstrap.servers", servers))) {
      supervisor.startMissingWorkers(admin);
      while (true) {
        Thread.sleep(arguments.batchMillis());
        if (timer.isDue()) {
          supervisor.startMissingWorkers(admin);
        }
      }
    }
  }

  private void startMissingWorkers(Admin admin) throws ExecutionException, InterruptedException {
    List<Thread> workers = new ArrayList<>();
    for (TopicDescription topic :
        admin.describeTopics(arguments.list("topics")).allTopicNames().get().values()) {
      for (TopicPartitionInfo info : topic.partitions()) {
        TopicPartition partition = new TopicPartition(topic.name(), info.partition());
        if (supervised.add(partition)) {
          KafkaConsumer<String, byte[]> consumer =
              new KafkaConsumer<>(arguments.consumerSettings());
          consumer.assign(Collections.singleton(partition));
          workers.add(new Thread(() -> work(consumer, partition), "worker-" + partition));
        }
      }
    }
    workers.forEach(Thread::start);
  }

  private void work(KafkaConsumer<String, byte[]> consumer, TopicPartition partition) {
    boolean commits = !arguments.list("uncommitted").contains(partition.topic());
    long reported = -1;
    while (true) {
      ConsumerRecords<String, byte[]> records =
          consumer.poll(Duration.ofMillis(arguments.batchMillis()));
      records.forEach(Output::processed);
      if (commits && !records.isEmpty()) {
        consumer.commitSync();
      }
      Output.batchDone(records.count());
      long position = consumer.position(partition);
      if (position != reported) {
        System.out.println("The worker of " + partition + " is at " + position + ".");
        reported = position;
      }
    }
  }
}
