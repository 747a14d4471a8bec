package dev.rollcall.readers.hooks;

import dev.rollcall.readers.observed.HighLevelConsumers;
import dev.rollcall.readers.observed.SimpleConsumers;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Kafka's Scala consumers, to which their Java forms hand over. No hook is required, since jobs
 * have classes of their own with names that end alike.
 */
final class ScalaConsumerHooks {
  private ScalaConsumerHooks() {}

  static List<Hook> ofSimple(SimpleConsumers consumers) {
    return Collections.singletonList(
        Hook.before("fetch(FetchRequest)", 0, (c, request, n) -> consumers.fetching(c, request))
            .ifPresent());
  }

  static List<Hook> ofHighLevel(HighLevelConsumers consumers) {
    return Arrays.asList(
        Hook.before("consume(Map,Decoder,Decoder)", 0, (c, all, n) -> consumers.consuming(c, all))
            .ifPresent(),
        Hook.before(
                "createMessageStreamsByFilter(TopicFilter,int,Decoder,Decoder)",
                0,
                (c, filter, n) -> consumers.filtering(c, filter))
            .ifPresent(),
        Hook.after("shutdown()", consumers::shutDown).ifPresent());
  }
}
