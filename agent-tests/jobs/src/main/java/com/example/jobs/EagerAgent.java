package com.example.jobs;

/** Somebody else's agent, which loads Kafka's consumer before the next agent starts. */
public final class EagerAgent {
  private EagerAgent() {}

  public static void premain(String arguments) throws ClassNotFoundException {
    Class.forName("org.apache.kafka.clients.consumer.KafkaConsumer");
  }
}
