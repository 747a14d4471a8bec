package com.example.jobs;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The lines by which a scenario follows a job. */
public final class Output {
  private Output() {}

  public static void processed(ConsumerRecord<String, byte[]> record) {
    processed(record.key(), record.value());
  }

  public static void processed(String key, byte[] value) {
    System.out.println("Processed " + key + " (" + value.length + " bytes)");
  }

  public static void batchDone(int records) {
    System.out.println("Batch of " + records + " records done");
  }
}
