package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Changes a group's commits as an operator does, once its members are gone. */
public record Commits(Broker broker, String group) {
  public void put(Topic topic, int partition, long offset) {
    var commit = Map.of(new TopicPartition(topic.name(), partition), new OffsetAndMetadata(offset));
    change(admin -> admin.alterConsumerGroupOffsets(group, commit).all());
  }

  /** Does at once what the broker does to an idle group after {@code offsets.retention.minutes}. */
  public void forget() {
    change(admin -> admin.deleteConsumerGroups(List.of(group)).all());
  }

  private void change(Function<Admin, Future<Void>> request) {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      Await.until(
          "the members of " + group + " to be gone",
          () ->
              admin
                  .describeConsumerGroups(List.of(group))
                  .all()
                  .get()
                  .get(group)
                  .members()
                  .isEmpty());
      unchecked(request.apply(admin)::get);
    }
  }
}
