package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;

/**
 * Lists offsets on clients 0.9 and 0.10.0. Their public way is a seek with one request for each
 * partition, so this sends one request for each leader through the consumer's own connections.
 */
@RequiredArgsConstructor
final class OldOffsets {
  private static final String REQUEST = "common.requests.ListOffsetRequest";

  private final KafkaClasses classes;
  private final Map<Address, Object> nodes = new HashMap<>();

  void noteLeaders(Collection<?> partitionInfos) {
    for (Object info : partitionInfos) {
      Object node = Reflect.callOrNull(info, "leader");
      Address address = ClientValues.address(node);
      if (node != null && address != null) {
        nodes.put(address, node);
      }
    }
  }

  Map<Partition, Long> list(Object consumer, Map<Address, List<Partition>> byLeader, long end)
      throws IOException {
    Object network = Reflect.get(consumer, "client");
    Object api = classes.constant("common.protocol.ApiKeys", "LIST_OFFSETS");
    Object oneOffset = Reflect.create(classes.type(REQUEST + "$PartitionData"), end, 1);
    Map<Partition, Long> offsets = new HashMap<>();
    for (Map.Entry<Address, List<Partition>> led : byLeader.entrySet()) {
      Map<Object, Object> asked = new HashMap<>();
      ClientValues.topicPartitions(classes, led.getValue())
          .forEach(each -> asked.put(each, oneOffset));
      Object request = Reflect.create(classes.type(REQUEST), Request.CONSUMER, asked);
      Object future = Reflect.call(network, "send", nodes.get(led.getKey()), api, request);
      Reflect.run(network, "poll", future);
      if ((Boolean) Reflect.call(future, "failed")) {
        throw (RuntimeException) Reflect.call(future, "exception");
      }
      read(Reflect.call(Reflect.call(future, "value"), "responseBody"), offsets);
    }
    return offsets;
  }

  private void read(Object body, Map<Partition, Long> offsets) throws IOException {
    Object response = Reflect.create(classes.type("common.requests.ListOffsetResponse"), body);
    for (Map.Entry<?, ?> answer : ((Map<?, ?>) Reflect.call(response, "responseData")).entrySet()) {
      Partition partition = TopicPartitions.read(answer.getKey());
      short error = (Short) Reflect.get(answer.getValue(), "errorCode");
      List<?> found = (List<?>) Reflect.get(answer.getValue(), "offsets");
      if (error != 0 && !PlainClient.isBetweenLeaders(error)) {
        throw PlainClient.refusal(error, partition);
      }
      if (!found.isEmpty()) {
        offsets.put(partition, (Long) found.get(0));
      }
    }
  }
}
