package com.example.jobs.libraries;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.event.ListenerContainerIdleEvent;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListener;

/** The container behind a stock {@code @KafkaListener} on {@code topics}. */
public final class SpringListenerJob {
  private SpringListenerJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    ContainerProperties properties =
        new ContainerProperties(arguments.list("topics").toArray(new String[0]));
    MessageListener<String, byte[]> listener = Output::processed;
    properties.setMessageListener(listener);
    properties.setPollTimeout(arguments.batchMillis());
    properties.setIdleEventInterval(arguments.batchMillis());

    ConcurrentMessageListenerContainer<String, byte[]> container =
        new ConcurrentMessageListenerContainer<>(
            new DefaultKafkaConsumerFactory<>(arguments.consumerSettings()), properties);
    container.setApplicationEventPublisher(
        event -> {
          if (event instanceof ListenerContainerIdleEvent) {
            Output.batchDone(0);
          }
        });
    container.start();
  }
}
