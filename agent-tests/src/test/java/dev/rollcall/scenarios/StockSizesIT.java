package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A client before 0.10.1 whose default fetch size is 12 bytes below the brokers' default limit. */
class StockSizesIT extends Scenario {
  /** What the format adds to one large record: the batch's header, and lengths and deltas. */
  private static final int OVERHEAD = 72;

  @Test
  void strictAcceptsItWithAWarningThatIsTrue() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 1).produce(3);
    Path findings = workspace.file("findings.jsonl");
    Job job = workspace.job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker).assign(orders, 0);
    Optional<RunningJob> alone =
        job.kafka("group.id", workspace.group() + "-alone").startAsControl();
    RunningJob strict =
        job.withAgent().rollcall("mode", "strict").rollcall("findings", findings).start();
    List<RunningJob> both = withControl(strict, alone);

    both.forEach(each -> each.awaitRecords(3));
    strict.await("a check to end", new FindingEvents(findings)::everyStreamIsChecked);
    assertThat(new FindingEvents(findings).standingEvents())
        .extracting(line -> line.level() + " " + line.code() + " " + line.topic())
        .containsExactly("WARN FETCH_BELOW_LIMIT " + orders);

    int fits = 1_048_576 - OVERHEAD - (orders + "/0/3").length();
    List<String> readable = orders.produceSized(1, fits).records();
    both.forEach(each -> each.awaitRecords(readable));
    orders.produceSized(1, fits + 1);
    for (RunningJob each : both) {
      each.awaitLine("RecordTooLargeException");
      assertThat(each.records()).isEqualTo(readable);
    }
  }
}
