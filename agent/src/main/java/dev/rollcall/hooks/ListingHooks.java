package dev.rollcall.hooks;

import dev.rollcall.consumer.Listings;
import java.util.Collections;
import java.util.List;

/** The ways in which a job asks the cluster for a topic's partitions, other than its consumer. */
final class ListingHooks {
  private ListingHooks() {}

  static List<Hook> ofProducer(Listings listings) {
    return Collections.singletonList(
        Hook.returned(
                "partitionsFor(String)", (producer, infos, n) -> listings.partitionsFor(infos))
            .ifPresent());
  }

  /** The admin client answers later, so this is where the job looks at what it was told. */
  static List<Hook> ofTopicDescription(Listings listings) {
    return Collections.singletonList(
        Hook.returned("partitions()", (topic, infos, n) -> listings.described(topic, infos))
            .ifPresent());
  }
}
