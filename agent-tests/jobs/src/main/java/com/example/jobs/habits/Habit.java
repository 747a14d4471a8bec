package com.example.jobs.habits;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Ways in which jobs with a fixed list go through a poll's result and commit it. */
enum Habit {
  /** Keeps one offset for all partitions, and drops what lies below it. */
  ONE_OFFSET(
      job ->
          job.poll()
              .forEach(
                  record -> {
                    if (record.offset() >= job.counter) {
                      job.process(record);
                      job.counter = record.offset() + 1;
                    }
                  })),
  /** Reads as many records as its own partition has, and no more. */
  FIXED_COUNT(
      job -> {
        long end = job.consumer.endOffsets(job.list).getOrDefault(job.list.get(0), 0L);
        while (job.counter < end) {
          for (ConsumerRecord<String, byte[]> record : job.poll()) {
            job.process(record);
            job.counter++;
          }
        }
        Thread.sleep(job.millis);
      }),
  /** Drops the records of other partitions, and commits its positions. */
  FILTERS(
      job -> {
        for (ConsumerRecord<String, byte[]> record : job.poll()) {
          if (job.list.contains(HabitLoop.partitionOf(record))) {
            job.process(record);
          }
        }
        job.consumer.commitSync();
      }),
  /** Its first try at each result fails, and it rolls its own list back to the commits. */
  ROLLS_BACK_ITS_LIST(
      job -> {
        ConsumerRecords<String, byte[]> records = job.poll();
        if (!records.isEmpty() && job.counter++ % 2 == 0) {
          job.consumer
              .committed(new HashSet<>(job.list))
              .forEach(
                  (partition, commit) ->
                      job.consumer.seek(partition, commit == null ? 0 : commit.offset()));
        } else {
          records.forEach(job::process);
          job.consumer.commitSync();
        }
      }),
  /** Wants only what is written after its start, and goes to the end once it has polled. */
  LIVE_ONLY(
      job -> {
        if (job.counter++ == 0) {
          job.poll();
          job.consumer.seekToEnd(job.list);
          job.list.forEach(job.consumer::position);
          System.out.println("At the end of " + job.topic);
        }
        job.poll().forEach(job::process);
      }),
  /** As from cron: a new consumer polls once, and auto-commit stores that as it closes. */
  POLLS_ONCE(
      job -> {
        try (KafkaConsumer<String, byte[]> once = job.create(true)) {
          once.assign(job.list);
          once.poll(Duration.ofSeconds(2)).forEach(job::process);
        }
      }),
  COMMITS_EACH_PARTITIONS_LAST(
      job -> {
        ConsumerRecords<String, byte[]> records = job.poll();
        for (TopicPartition partition : records.partitions()) {
          List<ConsumerRecord<String, byte[]>> some = records.records(partition);
          some.forEach(job::process);
          job.commitPast(some.get(some.size() - 1));
        }
      }),
  COMMITS_EACH_RECORD(
      job ->
          job.poll()
              .forEach(
                  record -> {
                    job.process(record);
                    job.commitPast(record);
                  })),
  COMMITS_ASYNCHRONOUSLY(
      job -> {
        job.poll().forEach(job::process);
        job.consumer.commitAsync();
      }),
  COMMITS_ITS_POSITIONS(
      job -> {
        job.poll().forEach(job::process);
        job.consumer.commitSync(
            job.consumer.assignment().stream()
                .collect(
                    Collectors.toMap(
                        each -> each, each -> new OffsetAndMetadata(job.consumer.position(each)))));
      }),
  /** Fills a buffer over several polls. */
  BUFFERS(
      job -> {
        ConsumerRecords<String, byte[]> records = job.poll();
        records.forEach(job.buffer::add);
        if (records.isEmpty() && !job.buffer.isEmpty()) {
          job.buffer.forEach(job::process);
          job.consumer.commitSync();
          job.buffer.clear();
        }
      }),
  TAKES_RECORDS_BY_TOPIC(
      job -> {
        job.poll().records(job.topic).forEach(job::process);
        job.consumer.commitSync();
      }),
  STREAMS_THE_RESULT(
      job -> {
        StreamSupport.stream(job.poll().spliterator(), false)
            .sorted(Comparator.comparingLong(ConsumerRecord::timestamp))
            .forEach(job::process);
        job.consumer.commitSync();
      }),
  /** Hands the result to another thread, and polls on with everything paused until that is done. */
  PAUSES_FOR_A_WORKER(
      job -> {
        ConsumerRecords<String, byte[]> records = job.poll();
        Set<TopicPartition> all = job.consumer.assignment();
        job.consumer.pause(all);
        CompletableFuture<Void> work =
            CompletableFuture.runAsync(() -> records.forEach(job::process));
        do {
          job.poll();
        } while (!work.isDone());
        job.consumer.commitSync();
        job.consumer.resume(all);
      }),
  /** A thread for each partition. The partition is paused until its thread is done. */
  HAS_A_WORKER_FOR_EACH_PARTITION(
      job -> {
        ConsumerRecords<String, byte[]> records = job.poll();
        job.consumer.pause(records.partitions());
        List<CompletableFuture<Void>> work = new ArrayList<>();
        records.partitions().stream()
            .map(records::records)
            .forEach(
                some -> work.add(CompletableFuture.runAsync(() -> some.forEach(job::process))));
        work.forEach(CompletableFuture::join);
        job.consumer.commitSync();
        job.consumer.resume(records.partitions());
      }),
  /** Every tenth try fails, and it seeks back to that record. */
  RETRIES_BY_SEEKING(
      job -> {
        ConsumerRecords<String, byte[]> records = job.poll();
        for (TopicPartition partition : records.partitions()) {
          for (ConsumerRecord<String, byte[]> record : records.records(partition)) {
            if (++job.counter % 10 == 0) {
              job.consumer.seek(partition, record.offset());
              break;
            }
            job.process(record);
          }
        }
        job.consumer.commitSync();
      });

  /** One turn of a job's loop. */
  interface Turn {
    void take(HabitLoop job) throws InterruptedException;
  }

  @SuppressWarnings("ImmutableEnumChecker") // Each turn is a lambda without state.
  final Turn turn;

  Habit(Turn turn) {
    this.turn = turn;
  }
}
